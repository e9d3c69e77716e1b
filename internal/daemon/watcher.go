package daemon

import (
	"fmt"
	"math"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/remote/command"
	"tankd/internal/tank/loop"
)

// stepWatcher runs in the control loop. It posts what each step means for arming, and never waits.
type stepWatcher struct {
	state    *stateMachine
	commands *command.Dispatcher

	wasArmed bool
	// armedAt is the last time at which the tank was armed.
	armedAt time.Duration
	// heading is as it was at headingAt.
	heading   hal.Radians
	headingAt time.Duration
}

func (w *stepWatcher) watch(step *loop.Step) {
	if why := step.Orders.Stop; endsTask(why) {
		if t := w.state.post(event{kind: taskStopped}).task; t != nil {
			t.cancel(fmt.Errorf("the tank stopped: %w", why))
		}
	}
	disarmed := w.wasArmed && !step.State.Armed
	w.wasArmed = step.State.Armed
	if disarmed && step.State.Stopped != control.StopCommand {
		w.commands.Cancel() // an arm that was on its way must not undo a fault
	}
	if step.Orders.Stop == control.StopCommand {
		w.commands.NoteStop() // tankd stop does not pass through the dispatcher
	}
	if step.Orders.Fix != nil {
		w.state.post(event{kind: tankLocated})
	}
	if w.movedByHand(step) {
		w.state.post(event{kind: tankMoved})
	}
}

// endsTask reports whether a stop order cancels the task. A task goes on after a stop for its attendant. A lidar's
// finding also comes as an order, but it is a fault like the guard's, which the task sees for itself.
func endsTask(why control.Cause) bool {
	switch why {
	case "", control.Attended, control.Lost, control.Collision:
		return false
	default:
		return true
	}
}

// movedByHand notices that a disarmed tank is being lifted or turned.
func (w *stepWatcher) movedByHand(step *loop.Step) bool {
	const (
		// A tank coasts for a moment after its power is cut.
		coastTime = 1500 * time.Millisecond
		// Nobody lifts a tank without turning or tilting it this much.
		leastTurn, leastTilt = 3 * math.Pi / 180, 25 * math.Pi / 180
		// The heading is taken afresh before the gyro's drift can add up to leastTurn.
		headingLife = 5 * time.Second
	)
	now, heading := step.Readings.Now, step.State.Pose.Heading
	if step.State.Armed {
		w.armedAt = now
	}
	resting := now-w.armedAt > coastTime && step.Orders.Place == nil
	turned := math.Abs(float64(heading-w.heading)) > leastTurn
	tilted := step.Readings.Rotation.Tilt > leastTilt
	if !resting || now-w.headingAt > headingLife {
		w.heading, w.headingAt = heading, now
	}
	return resting && (turned || tilted)
}
