package fakepi_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/testkit/fakepi"
	"tankd/internal/testkit/fakepi/board"
)

// cruising returns a tank two seconds into a long drive.
func cruising(t *testing.T, preset string, o fakepi.Options) (*fakepi.Kit, driver) {
	t.Helper()
	r := fakepi.New(t, preset, o)
	d := start(t, r)
	d.Follow(d.Model.Move(hal.Pose{}, 10, d.SpeedLimit))
	time.Sleep(2003 * time.Millisecond)
	if !powered(r) {
		t.Fatal("not driving")
	}
	return r, d
}

func TestADeadBusDropsTheEnableLineAndStaysAFault(t *testing.T) {
	for name, fault := range map[string]board.Fault{
		"dead":       board.DeadBus,
		"stuck":      board.StuckBus,
		"frozen IMU": board.FrozenIMU,
	} {
		simulated(t, name, func(t *testing.T) {
			r, d := cruising(t, "tb6612", fakepi.Options{})
			r.Inject(fault)
			time.Sleep(100 * time.Millisecond)
			if powered(r) || r.Level(standbyPin) {
				t.Error("still enabled after 100 ms")
			}
			r.Mend(fault)
			time.Sleep(3 * time.Second)
			if why := d.Latest().State.Stopped; why != control.GyroStale || powered(r) {
				t.Errorf("stopped by %q; powered %v", why, powered(r))
			}
			must(t, d.Arm(t.Context()))
		})
	}
}

func TestAHATBehindADeadBusIsToldToStopUntilItHears(t *testing.T) {
	for name, fault := range map[string]board.Fault{
		"dead":      board.DeadBus,
		"stuck":     board.StuckBus,
		"HAT alone": board.DeadHAT,
	} {
		simulated(t, name, func(t *testing.T) {
			r, d := cruising(t, "adafruit-motor-hat", fakepi.Options{})
			r.Inject(fault)
			time.Sleep(100 * time.Millisecond)
			if d.Latest().State.Armed {
				t.Error("still armed after 100 ms")
			}
			time.Sleep(5 * time.Second)
			if !powered(r) || d.Latest().Err == nil {
				t.Errorf("the HAT cannot have heard, yet powered is %v and the error %v", powered(r), d.Latest().Err)
			}
			r.Mend(fault)
			time.Sleep(1020 * time.Millisecond)
			if powered(r) || d.Latest().State.Armed {
				t.Error("running after the bus came back")
			}
			if !strings.Contains(strings.Join(r.Description().Warnings(), ""), "I2C bus dies") {
				t.Error("arming does not warn of this")
			}
		})
	}
}

func TestMiswiringIsANamedFaultAndNoRunaway(t *testing.T) {
	for name, test := range map[string]struct {
		miswired string
		causes   []control.Cause
	}{
		"left encoder reversed": {"encoders.invert_left=true", []control.Cause{control.EncoderReversed}},
		"both encoders reversed": {
			"encoders.invert_left=true encoders.invert_right=true", []control.Cause{control.EncoderReversed},
		},
		"motor reversed": {"motors.invert_right=true", []control.Cause{control.EncoderReversed, control.GyroReversed}},

		"encoder unplugged": {"encoders.left_a=9 encoders.left_b=10", []control.Cause{control.EncoderDead}},
		"gyro reversed":     {"gyro.invert=true", []control.Cause{control.GyroReversed}},
	} {
		simulated(t, name, func(t *testing.T) {
			r := fakepi.New(t, "tb6612", fakepi.Options{Miswired: strings.Fields(test.miswired)})
			err := start(t, r).corner()
			cause, _ := errors.AsType[control.Cause](err)
			at := r.Pose()
			ranAway := math.Hypot(float64(at.X), float64(at.Y)) > 1.1
			if !slices.Contains(test.causes, cause) || powered(r) || ranAway {
				t.Errorf("error %v, at %+v", err, at)
			}
		})
	}
}

func TestABaseStopsWhenItsLinkFails(t *testing.T) {
	// The heartbeat does not cut the power: it starts the base's speed loop, which brakes.
	const period, heartbeat = 50 * time.Millisecond, 310*time.Millisecond + brakingTime
	for name, test := range map[string]struct {
		fault  board.Fault
		within time.Duration
	}{
		"silent":     {board.SilentBase, 3 * period},
		"unplugged":  {board.Unplugged, heartbeat},
		"deaf":       {board.DeafBase, heartbeat},
		"frozen IMU": {board.FrozenIMU, 400 * time.Millisecond},
	} {
		for _, general := range []bool{false, true} {
			simulated(t, fmt.Sprint(name, " general=", general), func(t *testing.T) {
				built := board.Options{GeneralFirmware: general, ShortestPeriod: period}
				r, d := cruising(t, "waveshare-ugv", fakepi.Options{Board: built})
				r.Inject(test.fault)
				time.Sleep(test.within)
				if powered(r) {
					t.Error("still powered")
				}
				time.Sleep(2 * time.Second)
				r.Mend(test.fault)
				time.Sleep(time.Second)
				if powered(r) || d.Latest().State.Armed {
					t.Error("drove on by itself")
				}
				must(t, d.Arm(t.Context()))
			})
		}
	}
}

func TestABaseThatRestartsIsNoticedAndSetUpAgain(t *testing.T) {
	for _, general := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			r := fakepi.New(t, "waveshare-ugv", fakepi.Options{Board: board.Options{GeneralFirmware: general}})
			tank := r.Open().Tank
			drive(t, tank, 0.6, 0.6, 2*time.Second)
			before, _ := tank.Encoders.Travel()
			r.Inject(board.RestartBase)
			time.Sleep(30 * time.Millisecond)
			if err := tank.Tracks.Drive(0.6, 0.6); !strings.Contains(fmt.Sprint(err), "restarted") {
				t.Errorf("error: %v", err)
			}
			must(t, tank.Tracks.Halt())
			time.Sleep(7 * time.Second) // the general firmware boots for 5.7 s
			after, err := tank.Encoders.Travel()
			moved, age := after.Left-before.Left, tank.Clock.Now()-after.At
			if err != nil || moved < 0 || moved > 200 || age > 50*time.Millisecond {
				t.Errorf("from %+v to %+v; error %v", before, after, err)
			}
			drive(t, tank, 0.6, 0.6, 100*time.Millisecond)
			if running := powered(r); !running {
				t.Error("does not drive")
			}
			time.Sleep(310*time.Millisecond + brakingTime)
			if powered(r) {
				t.Error("the heartbeat is back at its default")
			}
		})
	}
}
