package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tankd/arena"
	"tankd/control"
	"tankd/hal"
	"tankd/internal/remote/command"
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
		return c.armInTime(ctx)
	}
	if !d.Serving {
		return errNotServing
	}
	if err := d.awaitIdle(ctx); err != nil && !d.Rig.Armed() {
		return err
	}
	return c.armInTime(ctx)
}

// armInTime arms the tank, which may have to stand still for seconds first, unless the command expires before that.
func (c commands) armInTime(ctx context.Context) error {
	d := c.d
	if deadline, expires := ctx.Deadline(); expires && !d.Rig.Armed() {
		// The loop arms at its next step, so the request is taken back a step early. This cause ends no run.
		withdrawal := time.AfterFunc(time.Until(deadline)-control.Period, func() { d.Rig.Stop(control.Attended) })
		defer withdrawal.Stop()
	}
	err := d.Arm(ctx)
	switch {
	case errors.Is(err, control.Attended):
		return command.ErrExpired
	case errors.Is(err, control.StopCommand) && ctx.Err() == nil:
		d.commands.Cancel() // it was tankd stop, and more arms may wait behind this one
	}
	return err
}

// ready says why the tank cannot be given something new to do, if it cannot.
func (c commands) ready(ctx context.Context, needsArming bool) error {
	if !c.d.Serving {
		return errNotServing
	}
	if needsArming && !c.d.Rig.Armed() {
		return errDisarmed
	}
	if err := c.d.awaitIdle(ctx); err != nil {
		return err
	}
	return context.Cause(ctx)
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
	if err := context.Cause(ctx); err != nil {
		return err // casting the game took too long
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
		why := control.Finished
		if d.life.Err() != nil {
			why = control.Signal // whose own stop may come just after this one
		}
		d.Rig.Stop(why)
		_ = d.Rig.NextStep(d.life) // so that this stop cannot end the next task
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
	return d.Rig.PutDown(ctx, pose)
}

func (c commands) Drive(ctx context.Context, drive command.Drive) error {
	d, began := c.d, time.Now()
	if err := c.ready(ctx, true); err != nil {
		return err
	}
	drive.For -= time.Since(began).Truncate(control.Period) // a run that was ending has kept it waiting
	if drive.For <= 0 {
		return command.ErrDriveOver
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
