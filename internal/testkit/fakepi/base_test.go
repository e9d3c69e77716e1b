package fakepi_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tankd/hal"
	"tankd/internal/testkit/fakepi"
	"tankd/internal/testkit/fakepi/board"
	"tankd/sim"
)

// brakingTime is how long a base's speed loop takes to stop a track, once its heartbeat has run out.
const brakingTime = 400 * time.Millisecond

func TestABaseRepeatsItsIMUAndThatIsNeitherASampleNorAnError(t *testing.T) {
	for _, reports := range []time.Duration{20 * time.Millisecond, 50 * time.Millisecond} {
		simulated(t, reports.String(), func(t *testing.T) {
			r := fakepi.New(t, "waveshare-ugv", fakepi.Options{Board: board.Options{ShortestPeriod: reports}})
			opened := r.Open()
			const imuPeriod = 73500 * time.Microsecond
			if (opened.Period-imuPeriod).Abs() > 7*time.Millisecond ||
				(opened.ReportPeriod-reports).Abs() > 5*time.Millisecond ||
				strings.Contains(strings.Join(opened.Warnings, ""), "frozen") {
				t.Errorf("IMU every %v, reports every %v; %q", opened.Period, opened.ReportPeriod, opened.Warnings)
			}
			last, _ := opened.Tank.Gyro.Rotation()
			var samples, squares float64
			for range 2000 {
				time.Sleep(10 * time.Millisecond)
				now, err := opened.Tank.Gyro.Rotation()
				must(t, err)
				if now.At != last.At {
					samples++
					squares += math.Pow((now.At - last.At - imuPeriod).Seconds(), 2)
				}
				last = now
			}
			// Stamped as they arrive, the gaps would be whole numbers of reports, and scatter by half of one.
			scatter := math.Sqrt(squares / samples)
			if math.Abs(samples-272) > 3 || scatter > reports.Seconds()/4 {
				t.Errorf("%v samples in 20 s, whose gaps scatter by %.1f ms", samples, 1000*scatter)
			}
		})
	}
}

func TestABaseNamesAFrozenIMUAndWarnsOfOneFoundFrozen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := fakepi.New(t, "waveshare-ugv", fakepi.Options{})
		opened := r.Open()
		r.Inject(board.FrozenIMU)
		time.Sleep(220 * time.Millisecond)
		rotation, err := opened.Tank.Gyro.Rotation()
		age := opened.Tank.Clock.Now() - rotation.At
		if !strings.Contains(fmt.Sprint(err), "frozen") || age < 200*time.Millisecond {
			t.Errorf("a sample %v old; error %v", age, err)
		}
		must(t, opened.Close())
		if said := strings.Join(r.Open().Warnings, ""); !strings.Contains(said, "frozen") {
			t.Errorf("warnings: %q", said)
		}
	})
}

func TestABaseOffersItsAccelerometerUnlessAnArmHasItsPlace(t *testing.T) {
	for name, test := range map[string]struct {
		board   board.Options
		chassis string
		offered bool
	}{
		"ROS":              {board.Options{}, "3", true},
		"general":          {board.Options{GeneralFirmware: true}, "3", true},
		"yaw alone":        {board.Options{GeneralFirmware: true, NoIMUReport: true}, "3", false},
		"arm switched off": {board.Options{Arm: true}, "3", true},
		"arm left alone":   {board.Options{Arm: true}, "0", false},
	} {
		simulated(t, name, func(t *testing.T) {
			o := fakepi.Options{Sets: []string{"base.chassis=" + test.chassis}, Board: test.board}
			opened := fakepi.New(t, "waveshare-ugv", o).Open()
			rotation, err := opened.Tank.Gyro.Rotation()
			warned := strings.Contains(strings.Join(opened.Warnings, ""), "robot arm")
			if err != nil || rotation.Tilt > 2*degree || warned != (test.chassis == "0") {
				t.Errorf("%+v; error %v; warnings %q", rotation, err, opened.Warnings)
			}
			if offered := opened.Tank.Accelerometer != nil; offered != test.offered {
				t.Fatalf("offered: %v", offered)
			}
			if test.offered {
				felt, err := opened.Tank.Accelerometer.Acceleration()
				if err != nil || math.Abs(float64(felt.Z)-9.81) > 0.3 || felt.At != rotation.At {
					t.Errorf("%+v; error %v", felt, err)
				}
			}
		})
	}
}

func TestABaseThatIsBootingIsWaitedFor(t *testing.T) {
	for _, general := range []bool{false, true} {
		for _, absentWiFi := range []bool{false, true} {
			for _, headStart := range []time.Duration{0, 6 * time.Second} {
				simulated(t, fmt.Sprint(general, absentWiFi, headStart), func(t *testing.T) {
					o := board.Options{GeneralFirmware: general, AbsentWiFi: absentWiFi}
					r := fakepi.New(t, "waveshare-ugv", fakepi.Options{Board: o})
					r.Inject(board.RestartBase)
					time.Sleep(headStart)
					drive(t, r.Open().Tank, 0.5, 0.5, 100*time.Millisecond)
					if !powered(r) {
						t.Error("does not drive")
					}
				})
			}
		}
	}
}

func TestABaseTellsItsTravelThroughCoarseSpeedsAndIsStillAtRest(t *testing.T) {
	for _, coarse := range []bool{false, true} {
		simulated(t, fmt.Sprint("coarse=", coarse), func(t *testing.T) {
			r := fakepi.New(t, "waveshare-ugv", fakepi.Options{Board: board.Options{CoarseEncoders: coarse}})
			opened := r.Open()
			tank := opened.Tank
			for _, duty := range []hal.Duty{0.3, -0.9, 0.2, 1, -0.25} {
				drive(t, tank, duty, duty, 2*time.Second)
				must(t, tank.Tracks.Halt())
				time.Sleep(time.Second)
				stopped, _ := tank.Encoders.Travel()
				time.Sleep(3 * time.Second)
				later, err := tank.Encoders.Travel()
				var truth hal.Travel
				r.Do(func(t *sim.Tank) { truth, _ = t.Devices().Encoders.Travel() })
				off := float64(later.Left)*1e-4 - float64(truth.Left)*math.Pi*0.0523/1092
				if err != nil || later.Left != stopped.Left || math.Abs(off) > float64(opened.TravelError) {
					t.Errorf("after %v: %.1f mm off, from %+v to %+v; error %v", duty, 1000*off, stopped, later, err)
				}
			}
		})
	}
}

func TestABaseWhoseProgramDiesBrakesToAStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := fakepi.New(t, "waveshare-ugv", fakepi.Options{})
		drive(t, r.Open().Tank, 1, 1, 2*time.Second)
		r.Kill()
		from := r.Pose()
		time.Sleep(300*time.Millisecond + brakingTime)
		stopped := r.Pose()
		time.Sleep(5 * time.Second)
		t.Logf("ran on for %.0f mm", 1000*(stopped.X-from.X))
		if crept := math.Abs(float64(r.Pose().X - stopped.X)); powered(r) || crept > 0.002 {
			t.Errorf("powered %v; crept %.0f mm", powered(r), 1000*crept)
		}
	})
}
