package loop_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/config"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/rig"
	"tankd/sim"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var ahead = control.Plan{To: hal.Pose{X: 2}, Lasts: 10 * time.Second, Last: true}

// simulated is a loop on the default tank, with a chance to swap its devices.
func simulated(change func(*hal.Tank)) (*loop.Loop, *sim.Tank) {
	like := rig.Simulated(config.Default(), rig.Simulation{OpenFloor: true})
	tank := sim.New(sim.Numbered(0), 1)
	devices := tank.Devices()
	if change != nil {
		change(&devices)
	}
	return loop.New(devices, control.New(like.Model, like.Setup), func() { tank.Advance(control.Period) }), tank
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAPlanMovesOnlyAnArmedTank(t *testing.T) {
	l, tank := simulated(nil)
	if _, err := l.Do(t.Context(), ahead); !errors.Is(err, loop.ErrDisarmed) || tank.Pose() != (hal.Pose{}) {
		t.Errorf("disarmed: %v, at %+v", err, tank.Pose())
	}
	must(t, l.Arm(t.Context()))
	if step, err := l.Do(t.Context(), ahead); err != nil || step.State.Pose.X < 1.99 {
		t.Errorf("armed: %v, at %+v", err, step.State.Pose)
	}
}

func TestAStopVoidsWhatCameBeforeAndHasAStepToItself(t *testing.T) {
	l, tank := simulated(nil)
	var armed []bool
	l.Watch(func(s *loop.Step) { armed = append(armed, s.State.Armed) })
	must(t, l.Arm(t.Context()))
	armed = nil

	l.Follow(ahead)
	l.Stop(control.StopCommand)
	must(t, l.Arm(t.Context()))
	if _, err := l.Await(t.Context()); !errors.Is(err, control.StopCommand) {
		t.Errorf("the plan ended with %v", err)
	}
	if len(armed) != 2 || armed[0] || tank.Pose() != (hal.Pose{}) {
		t.Errorf("armed in each step: %v; at %+v", armed, tank.Pose())
	}
}

func TestAStopForTheAttendantDoesNotHideAStopCommand(t *testing.T) {
	for _, first := range []control.Cause{control.Attended, control.Lost} {
		l, _ := simulated(nil)
		must(t, l.Arm(t.Context()))
		l.Stop(first)
		l.Stop(control.StopCommand)
		must(t, l.NextStep(t.Context()))
		if got := l.Latest().Orders.Stop; got != control.StopCommand {
			t.Errorf("after %s, the step was ordered to stop by %s", string(first), string(got))
		}
	}
}

func TestAStopEndsTheWaitToArm(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, _ := simulated(nil)
		l.Start()
		time.AfterFunc(time.Second, func() { l.Stop(control.StopCommand) })
		if err := l.Arm(t.Context()); !errors.Is(err, control.StopCommand) {
			t.Errorf("got %v", err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if err := l.Arm(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		time.Sleep(5 * time.Second)
		if l.Latest().State.Armed {
			t.Error("it armed after all")
		}
		must(t, l.End())
	})
}

type brokenButton struct{}

func (brokenButton) Pressed() (bool, error) { return false, errors.New("line 16 is gone") }

func TestAnUnreadableButtonCountsAsPressed(t *testing.T) {
	l, _ := simulated(func(tank *hal.Tank) { tank.StopButton = brokenButton{} })
	if err := l.Arm(t.Context()); !errors.Is(err, control.StopButton) || !strings.Contains(err.Error(), "line 16") {
		t.Errorf("got %v", err)
	}
}

func TestAPanicInTheLoopRemovesPower(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, tank := simulated(nil)
		l.Watch(func(s *loop.Step) {
			if s.State.Speed > 0.1 {
				panic("oops")
			}
		})
		l.Start()
		must(t, l.Arm(t.Context()))
		if _, err := l.Do(t.Context(), ahead); !errors.Is(err, loop.ErrEnded) {
			t.Errorf("the plan ended with %v", err)
		}
		if left, right := tank.Duties(); left != 0 || right != 0 {
			t.Errorf("duties %v, %v", left, right)
		}
		if err := l.End(); !errors.Is(err, control.Panic) || !strings.Contains(err.Error(), "oops") {
			t.Errorf("the loop ended with %v", err)
		}
	})
}

func TestTheRealClockGivesTheSameRunAsStepping(t *testing.T) {
	run := func(t *testing.T, start bool) hal.Pose {
		t.Helper()
		l, _ := simulated(nil)
		if start {
			l.Start()
		}
		must(t, l.Arm(t.Context()))
		var step loop.Step
		for i := hal.Metres(0); i < 20; i++ {
			var err error
			step, err = l.Do(t.Context(), control.Plan{
				From: hal.Pose{X: i / 50}, To: hal.Pose{X: (i + 1) / 50},
				Lasts: 200 * time.Millisecond, Linger: time.Second,
			})
			must(t, err)
		}
		must(t, l.End())
		return step.State.Pose
	}
	synctest.Test(t, func(t *testing.T) {
		if stepped, timed := run(t, false), run(t, true); stepped != timed || stepped.X < 0.39 {
			t.Errorf("%+v, and %+v", stepped, timed)
		}
	})
}

type unreachableTracks struct {
	hal.Tracks
	err error
}

func (u *unreachableTracks) Halt() error { return u.err }

type pulse int

func (p *pulse) Beat() error { *p++; return nil }

func TestTheHeartbeatEndsWhenTheMotorsTakeNoOrders(t *testing.T) {
	var (
		tracks unreachableTracks
		beats  pulse
	)
	l, _ := simulated(func(tank *hal.Tank) { tank.Tracks, tank.Heartbeat = &tracks, &beats })
	must(t, l.Between(t.Context(), func() {}))
	must(t, l.Between(t.Context(), func() { tracks.err = errors.New("dead bus") }))
	if beats != 1 {
		t.Errorf("%d beats in one sound step and one failed one", beats)
	}
}
