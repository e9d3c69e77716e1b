package fakepi_test

import (
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"tankd/hal"
	"tankd/hal/pi"
	"tankd/internal/tank/wiring"
	"tankd/internal/testkit/fakepi"
	"tankd/internal/testkit/fakepi/board"
	"tankd/sim"
)

func exactGyro() *sim.Chassis {
	chassis := sim.Numbered(0)
	chassis.GyroBias, chassis.GyroScale = 0, 1
	return &chassis
}

func TestEveryIdentityThatIsSoldStarts(t *testing.T) {
	for identity, want := range map[byte]string{
		0x68: "", 0x70: "", 0x71: "", 0x72: "", 0x73: "", 0x98: "",
		0x12: "identity 0x12", 0x00: "wiring fault", 0xFF: "wiring fault",
	} {
		simulated(t, fmt.Sprintf("%#x", identity), func(t *testing.T) {
			r := fakepi.New(t, "tb6612", fakepi.Options{Board: board.Options{Identity: &identity}})
			opened, err := wiring.Open(r.Host(), r.Config)
			said := fmt.Sprint(err)
			if err == nil {
				said = strings.Join(opened.Warnings, "")
				must(t, opened.Close())
			}
			saidAsWanted := strings.Contains(said, want) && (said == "") == (want == "")
			if !saidAsWanted || (err != nil) != (want == "wiring fault") {
				t.Errorf("error %v, said %q", err, said)
			}
		})
	}
}

func TestTheGyroWorksInAnyMounting(t *testing.T) {
	for _, preset := range []string{"tb6612", "waveshare-ugv"} {
		for _, up := range []string{"+x", "-x", "+y", "-y", "+z", "-z", "0.3 -0.5 0.4"} {
			simulated(t, preset+up, func(t *testing.T) {
				r := fakepi.New(t, preset, fakepi.Options{Sets: []string{"gyro.up=" + up}, Chassis: exactGyro()})
				opened := r.Open()
				gyro := opened.Tank.Gyro
				// The twist starts and ends at once, and a slow gyro cannot tell when between two samples that was.
				within, lag := 2.0, 80*time.Millisecond
				if preset == "waveshare-ugv" {
					within, lag = 180*opened.Period.Seconds(), opened.Period+2*opened.ReportPeriod
				}
				r.Do(func(t *sim.Tank) { t.Twist(720*degree, 4*time.Second) })
				time.Sleep(4200 * time.Millisecond)
				level, _ := gyro.Rotation()
				r.Do(func(t *sim.Tank) { t.Tip(70 * degree) })
				time.Sleep(lag)
				tipped, err := gyro.Rotation()
				turnOff, tiltOff := float64(level.Turned)/degree-720, float64(tipped.Tilt)/degree-70
				var felt hal.Acceleration // by a chip with an offset of its own
				r.Do(func(t *sim.Tank) { t.Tip(0) })
				time.Sleep(lag)
				r.Do(func(t *sim.Tank) { felt, _ = t.Devices().Accelerometer.Acceleration() })
				feltTilt := math.Atan2(math.Hypot(float64(felt.X), float64(felt.Y)), float64(felt.Z))
				levelOff := float64(level.Tilt) - feltTilt
				if err != nil || math.Abs(turnOff) > within || math.Abs(levelOff) > degree || math.Abs(tiltOff) > 3 {
					t.Errorf("level %+v, tipped %+v, error %v", level, tipped, err)
				}
			})
		}
	}
}

func TestAnUpsetIMUIsNoticedAndHeadingDoesNotJump(t *testing.T) {
	for name, test := range map[string]struct {
		identity byte
		fault    board.Fault
		says     string
	}{
		"burst of errors":        {0x68, board.DeadBus, "I/O error"},
		"frozen":                 {0x68, board.FrozenIMU, "frozen"},
		"reset to sleep":         {0x68, board.ResetIMU, "has reset"},
		"reset to default range": {0x70, board.ResetIMU, "has reset"},
	} {
		simulated(t, name, func(t *testing.T) {
			built := board.Options{Identity: &test.identity}
			r := fakepi.New(t, "tb6612", fakepi.Options{Chassis: exactGyro(), Board: built})
			gyro := r.Open().Tank.Gyro
			r.Do(func(t *sim.Tank) { t.Twist(100*degree, 2*time.Second) })
			time.AfterFunc(503*time.Millisecond, func() { r.Inject(test.fault) })
			time.AfterFunc(603*time.Millisecond, func() { r.Mend(test.fault) })
			noticed, last := false, hal.Rotation{}
			for range 250 {
				time.Sleep(10 * time.Millisecond)
				now, err := gyro.Rotation()
				noticed = noticed || strings.Contains(fmt.Sprint(err), test.says)
				rate := float64(now.Turned-last.Turned) / degree / (now.At - last.At).Seconds()
				if rate > 52 || rate < -2 {
					t.Errorf("turned at %.0f degrees a second", rate)
				}
				last = now
			}
			if _, err := gyro.Rotation(); !noticed || err != nil || math.Abs(float64(last.Turned)/degree-100) > 0.5 {
				t.Errorf("noticed %v, error %v, turned %.2f degrees", noticed, err, last.Turned/degree)
			}
		})
	}
}

// Control takes the bias off the whole of an outage, so Turned must have kept gaining it.
func TestALongOutageAddsNoTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		chassis := exactGyro()
		chassis.GyroBias = 15 * degree
		r := fakepi.New(t, "tb6612", fakepi.Options{Chassis: chassis})
		gyro := r.Open().Tank.Gyro
		time.Sleep(time.Second)
		before, _ := gyro.Rotation()
		r.Inject(board.StuckBus)
		time.Sleep(10 * time.Second)
		if during, _ := gyro.Rotation(); during.At > before.At+10*time.Millisecond {
			t.Error("a sample came from a stuck bus")
		}
		r.Mend(board.StuckBus)
		time.Sleep(2 * time.Second)
		after, err := gyro.Rotation()
		turned := float64(after.Turned-before.Turned)/degree - 15*(after.At-before.At).Seconds()
		if err != nil || math.Abs(turned) > 1 {
			t.Errorf("turned %.1f degrees, error %v", turned, err)
		}
	})
}

func TestTheBatteryIsReadAboveSixteenVoltsAndThroughAReset(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		chassis := sim.Numbered(0)
		chassis.Battery = 22.2
		r := fakepi.New(t, "tb6612", fakepi.Options{Chassis: &chassis})
		tank := r.Open().Tank
		for step := range 30 {
			if step == 10 {
				r.Inject(board.ResetINA219)
			}
			var want hal.Supply
			r.Do(func(t *sim.Tank) { want, _ = t.Devices().Battery.Supply() })
			got, _ := tank.Battery.Supply()
			if math.Abs(float64(got.Voltage-want.Voltage)) > 0.01 || tank.Clock.Now()-got.At > 100*time.Millisecond {
				t.Fatalf("got %+v, want %v", got, want.Voltage)
			}
			time.Sleep(10 * time.Millisecond)
		}
	})
}

func TestFastEncodersCountExactlyThroughStalls(t *testing.T) {
	for stall, losesEdges := range map[time.Duration]bool{100 * time.Millisecond: false, 200 * time.Millisecond: true} {
		simulated(t, stall.String(), func(t *testing.T) {
			chassis := sim.Numbered(0)
			chassis.CountsPerTurn, chassis.Right = 3815, chassis.Left
			r := fakepi.New(t, "tb6612", fakepi.Options{Chassis: &chassis})
			tank := r.Open().Tank
			truth := func() (travel hal.Travel) {
				r.Do(func(t *sim.Tank) { travel, _ = t.Devices().Encoders.Travel() })
				return travel
			}
			drive(t, tank, 1, 1, time.Second)
			from := truth()
			for range 10 {
				r.Inject(board.StalledEdgeReader)
				time.Sleep(stall - 5*time.Millisecond) // the reader catches up at the board's next step
				r.Mend(board.StalledEdgeReader)
				time.Sleep(5 * time.Millisecond)
			}
			if rate := float64(truth().Left-from.Left) / (10 * stall).Seconds(); rate < 10_000 {
				t.Errorf("only %.0f edges a second", rate)
			}
			drive(t, tank, -1, 0.5, time.Second)
			want := truth()
			got, err := tank.Encoders.Travel()
			if got.Left != want.Left || got.Right != want.Right || (err != nil) != losesEdges {
				t.Errorf("got %+v, want %+v; error %v", got, want, err)
			}
		})
	}
}

type countedLines struct {
	pi.Lines
	reads *atomic.Int64
}

func (c countedLines) Values(levels []int) error {
	c.reads.Add(1)
	return c.Lines.Values(levels)
}

// Simulated time passes only while every goroutine is blocked, so one that spun would also hang this test.
func TestIdleEncodersAndButtonDoNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := fakepi.New(t, "tb6612", fakepi.Options{})
		var reads atomic.Int64
		host := r.Host()
		request := host.RequestLines
		host.RequestLines = func(asked pi.LineRequest) (pi.Lines, error) {
			lines, err := request(asked)
			return countedLines{lines, &reads}, err
		}
		opened, err := wiring.Open(host, r.Config)
		must(t, err)
		atStart := reads.Load()
		time.Sleep(time.Minute)
		if reads.Load() != atStart {
			t.Errorf("%d reads of idle lines", reads.Load()-atStart)
		}
		must(t, opened.Close())
	})
}
