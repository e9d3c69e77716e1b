// Package calibrate runs the calibration procedure on a rig, with its lidar or with a real or a simulated person.
package calibrate

import (
	"context"
	"fmt"
	"sync"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/calibrate/measure"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/rig"
)

// Tank is a rig as the procedure needs it: with every step kept.
type Tank struct {
	rig *rig.Rig
	// plans counts those that the procedure has given.
	plans int

	mu    sync.Mutex
	steps []measure.Step
	// turned is by dead reckoning, and unlike heading it takes no notice of the tank's being placed.
	turned, heading hal.Radians
	// heldBack is for how many steps the guard has kept the tank off something.
	heldBack int
}

// Attach starts keeping a rig's steps. Call it before the loop runs.
func Attach(r *rig.Rig) *Tank {
	// Growing the log copies it, which a real tank's loop should not have to wait for.
	room := 10 * time.Minute
	if r.Stepped {
		room = 2 * time.Minute
	}
	t := &Tank{rig: r, steps: make([]measure.Step, 0, room/control.Period)}
	r.Watch(func(s *loop.Step) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.steps = append(t.steps, measure.Step{Readings: s.Believed, Outputs: s.Outputs})
		if s.Orders.Place != nil {
			t.heading = s.Orders.Place.Heading
		}
		if s.State.Armed { // before that, the gyro's bias may be unknown
			t.turned += s.State.Pose.Heading - t.heading
		}
		t.heading = s.State.Pose.Heading
		if s.State.Blocked != 0 {
			t.heldBack++
		}
	})
	return t
}

// Do follows a plan to its end.
func (t *Tank) Do(ctx context.Context, plan control.Plan) error {
	// A moment's braking near the square's edge does no harm, since the fits go by the duties that were really given.
	const harmless = int(time.Second / control.Period)
	t.plans++
	_, err := t.rig.Do(ctx, plan)
	t.mu.Lock()
	defer t.mu.Unlock()
	if err == nil && t.heldBack > harmless {
		return fmt.Errorf("%w: the lidar sees something in the tank's way: stand it in the middle of a clear square of 1.5 m", measure.ErrRefused)
	}
	return err
}

// Adopt gives the controller a model and a pose.
func (t *Tank) Adopt(model control.Model, pose hal.Pose) {
	t.rig.Remodel(model)
	t.rig.Place(pose)
}

// Steps is every step so far.
func (t *Tank) Steps() []measure.Step {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.steps
}

// Run calibrates the tank, which must be armed and have its nominal model. Progress may be nil.
func (t *Tank) Run(ctx context.Context, surveyor measure.Surveyor, progress func(stage, of int, doing string)) (measure.Outcome, error) {
	// Nobody goes near a tank that measures itself, and nobody would be there to consent to arming it again.
	_, byLidar := surveyor.(*walls)
	if !byLidar {
		surveyor = safely{t.rig, surveyor}
	}
	outcome, err := measure.Procedure{
		Tank: t, Surveyor: surveyor, ByLidar: byLidar, Nominal: t.rig.Model, Setup: t.rig.Setup, Progress: progress,
	}.Run(ctx)
	outcome.Calibration.Floor = t.rig.Config.Calibration.Floor
	outcome.Calibration.Simulated = t.rig.Kind() == rig.KindSimulated
	return outcome, err
}

// safely disarms the tank whenever a person goes near it. Their answer is their consent to arm it again.
type safely struct {
	rig    *rig.Rig
	person measure.Surveyor
}

func (s safely) attend(ctx context.Context, task func(context.Context) error) error {
	// A fault since the last plan must not be cleared by arming again.
	if last := s.rig.Latest(); !last.State.Armed {
		return fmt.Errorf("the tank stopped: %w", last.Why())
	}
	s.rig.Stop(control.Attended)
	if err := s.rig.NextStep(ctx); err != nil {
		return err
	}
	if err := task(ctx); err != nil {
		return err
	}
	if err := s.rig.Arm(ctx); err != nil {
		return fmt.Errorf("the tank cannot be armed: %w", err)
	}
	return nil
}

func (s safely) LineUp(ctx context.Context) (stands hal.Pose, err error) {
	err = s.attend(ctx, func(ctx context.Context) (err error) {
		stands, err = s.person.LineUp(ctx)
		return err
	})
	return stands, err
}

func (s safely) Mark(ctx context.Context) error { return s.attend(ctx, s.person.Mark) }

func (s safely) Distance(ctx context.Context, again bool) (distance hal.Metres, err error) {
	err = s.attend(ctx, func(ctx context.Context) (err error) {
		distance, err = s.person.Distance(ctx, again)
		return err
	})
	return distance, err
}
