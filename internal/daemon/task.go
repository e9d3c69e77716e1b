package daemon

import (
	"context"
	"errors"
	"fmt"

	"tankd/control"
)

var errBusy = errors.New("busy: the tank is in a run: send stop first")

// task is the one thing that a tank does at a time. A stop ends it.
type task struct {
	name   string
	ctx    context.Context //nolint:containedctx // it is the task's lifetime
	cancel context.CancelCauseFunc
	done   chan struct{}
}

// begin takes the tank for a task, which must be finished. It waits for one that has been stopped and is unwinding.
func (d *Daemon) begin(ctx context.Context, name string) (*task, error) {
	if err := d.awaitIdle(ctx); err != nil {
		return nil, err
	}
	t := &task{name: name, done: make(chan struct{})}
	t.ctx, t.cancel = context.WithCancelCause(d.life)
	if !d.task.CompareAndSwap(nil, t) {
		t.cancel(errBusy)
		return nil, errBusy
	}
	return t, nil
}

func (d *Daemon) awaitIdle(ctx context.Context) error {
	t := d.task.Load()
	if t == nil {
		return nil
	}
	if t.ctx.Err() == nil && (d.Rig.Armed() || d.asking.Load()) {
		return errBusy
	}
	select {
	case <-t.done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (d *Daemon) finish(t *task) {
	t.cancel(nil)
	d.task.Store(nil)
	close(t.done)
}

// Do runs a task that drives the tank through its loop, under a name that telemetry shows as the mode. The task's
// context ends when the tank is told to stop.
func (d *Daemon) Do(name string, work func(context.Context) error) error {
	t, err := d.begin(d.life, name)
	if err != nil {
		return err
	}
	defer d.finish(t)
	// A process that makes one run would otherwise arm the tank after a stop that came while it was starting.
	if !d.Serving && d.Rig.ToldToStop() {
		return fmt.Errorf("the tank has not moved: %w", control.StopCommand)
	}
	return work(t.ctx)
}
