package loop

import (
	"context"
	"errors"
	"fmt"

	"tankd/control"
	"tankd/hal"
)

// ErrDisarmed is the answer to a plan for a tank that has never been armed.
var ErrDisarmed = errors.New("the tank is not armed")

// Stop disarms the tank at the next step. It never blocks.
func (l *Loop) Stop(why control.Cause) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.mailbox.halt(why)
}

// ToldToStop reports whether anyone has ever given the stop command, even to a tank that was not yet armed.
func (l *Loop) ToldToStop() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.mailbox.toldToStop
}

// Armed reports whether the tank is armed, with no stop on its way.
func (l *Loop) Armed() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.latest.State.Armed && l.mailbox.answered >= l.mailbox.stoppedBy
}

// Arm arms the tank, or returns the [control.Cause] that forbids it. It waits for a tank that is still starting up.
func (l *Loop) Arm(ctx context.Context) error {
	l.mu.Lock()
	// This check is under the lock, so the tank is never armed after someone has cancelled ctx and then called Stop.
	if ctx.Err() != nil {
		l.mu.Unlock()
		return context.Cause(ctx)
	}
	l.mailbox.arming, l.mailbox.armBy = true, 0
	l.mu.Unlock()

	err := l.wait(ctx, func() bool { return !l.mailbox.arming })

	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.mailbox.halt(control.Signal)
		return err
	}
	return l.mailbox.armRefusal
}

// Place tells the controller, at the next step, where a person has put the tank.
func (l *Loop) Place(pose hal.Pose) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.mailbox.place, l.mailbox.planned = &pose, false
}

// Remodel gives the controller another model at the next step. The tank should be at rest.
func (l *Loop) Remodel(model control.Model) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.mailbox.model, l.mailbox.planned = &model, false
}

// Follow gives the tank a plan, from the next step on.
func (l *Loop) Follow(plan control.Plan) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.mailbox.next, l.mailbox.planned, l.mailbox.following = plan, true, true
}

// Await waits for the plan to end, and returns the step at which it did, however late the caller wakes. If the tank
// was stopped, the error wraps the [control.Cause].
func (l *Loop) Await(ctx context.Context) (Step, error) {
	if err := l.wait(ctx, func() bool { return !l.mailbox.following }); err != nil {
		return Step{}, err
	}
	l.mu.Lock()
	s := l.mailbox.outcome
	l.mu.Unlock()
	switch {
	case s.State.Armed:
		return s, nil
	case s.State.Stopped == "":
		return s, ErrDisarmed
	default:
		return s, fmt.Errorf("the tank stopped: %w", s.Why())
	}
}

// Do follows a plan to its end.
func (l *Loop) Do(ctx context.Context, plan control.Plan) (Step, error) {
	l.Follow(plan)
	return l.Await(ctx)
}

// Between runs a function within the next step, before its orders, and waits for that step to end. It is how others
// reach into a simulated world. The function must not block.
func (l *Loop) Between(ctx context.Context, call func()) error {
	l.mu.Lock()
	l.mailbox.calls = append(l.mailbox.calls, call)
	collectedBy := l.mailbox.collected + 1
	l.mu.Unlock()
	return l.wait(ctx, func() bool { return l.mailbox.answered >= collectedBy })
}

// NextStep waits until a whole step has passed, so that earlier orders have taken effect.
func (l *Loop) NextStep(ctx context.Context) error { return l.Between(ctx, func() {}) }

// Why is the cause of the last stop, with what the devices say of it.
func (s *Step) Why() error { return explained(s.State.Stopped, s.Err) }

func explained(cause, detail error) error {
	if detail == nil {
		return cause
	}
	return fmt.Errorf("%w (%w)", cause, detail)
}
