package daemon

import (
	"context"
	"errors"
	"fmt"

	"tankd/arena"
	"tankd/control"
	"tankd/hal"
	"tankd/internal/command"
)

var (
	errDisarmed   = errors.New("disarmed: send arm first")
	errNotServing = errors.New("this tankd is making one run, and takes only stop: use tankd serve for the other commands")
)

// commands is the daemon as a [command.Tank].
type commands struct{ d *Daemon }

func (c commands) Stop() { c.d.Rig.Stop(control.StopCommand) }

func (c commands) Arm(ctx context.Context) error {
	d := c.d
	if d.asking.Load() {
		return d.Arm(ctx)
	}
	if d.Cast == nil {
		return errNotServing
	}
	if err := d.awaitIdle(ctx); err != nil && !d.Rig.Armed() {
		return err
	}
	return d.Arm(ctx)
}

// ready says why the tank cannot be given something new to do, if it cannot.
func (c commands) ready(ctx context.Context, needsArming bool) error {
	if c.d.Cast == nil {
		return errNotServing
	}
	if needsArming && !c.d.Rig.Armed() {
		return errDisarmed
	}
	return c.d.awaitIdle(ctx)
}

func (c commands) Start(ctx context.Context, start command.Start) error {
	d := c.d
	if err := c.ready(ctx, true); err != nil {
		return err
	}
	game, err := d.Cast(start)
	if err != nil {
		return err
	}
	t, err := d.begin(ctx, "run")
	if err != nil {
		return err
	}
	d.workers.Go(func() {
		defer d.finish(t)
		_, err := d.Play(t.ctx, game)
		if errors.Is(err, arena.ErrStuck) {
			// The bot will spin on a core for as long as this process lives.
			d.failed <- err
		}
		if err != nil && !errors.As(err, new(control.Cause)) && d.life.Err() == nil {
			d.warn(err.Error())
		}
		d.Rig.Stop(control.Finished)
		_ = d.Rig.Between(d.life, func() {}) // so that this stop cannot end the next task
	})
	return nil
}

func (c commands) SetPose(ctx context.Context, pose hal.Pose) error {
	d := c.d
	if err := c.ready(ctx, false); err != nil {
		return err
	}
	if d.Scale.Outside(pose) > d.Scale.Allowance {
		return fmt.Errorf("(%.2f, %.2f) is off the field: measure from the floor's bottom left corner, in metres", pose.X, pose.Y)
	}
	d.handling.moved.Store(false)
	if d.Rig.World != nil {
		return d.Rig.World.Put(ctx, pose)
	}
	d.Rig.Place(pose)
	return nil
}

func (c commands) Drive(ctx context.Context, drive command.Drive) error {
	d := c.d
	if err := c.ready(ctx, true); err != nil {
		return err
	}
	state := d.Rig.Latest().State
	if state.Uncertainty > d.Scale.Allowance {
		d.handling.moved.Store(true)
		d.Rig.Stop(control.Lost)
		return control.Lost
	}
	plan, err := d.byHand(state, drive)
	d.Rig.Follow(plan)
	return err
}
