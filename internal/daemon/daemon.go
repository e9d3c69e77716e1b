// Package daemon is a tank in use: it arms it, plays games with it, takes commands for it, and reports on it.
// The commands run, move and serve are each a few calls to it.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/console"
	"tankd/internal/field"
	"tankd/internal/game/driven"
	"tankd/internal/remote/command"
	"tankd/internal/remote/mqtt"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/rig"
	"tankd/internal/watch/recording"
	"tankd/internal/watch/telemetry"
)

// Options is what a Daemon is made of.
type Options struct {
	// Rig's loop has not been started. The daemon closes it.
	Rig *rig.Rig
	// Scale is the field on the floor, or nil for a tank that only makes moves from wherever it stands.
	Scale   *field.Scale
	Console *console.Console
	Version string
	// Enter has a value whenever the person at the terminal presses that key. It is nil if there is no terminal.
	Enter <-chan struct{}
	// Serving has the daemon take every command. Otherwise it takes only stop, and arm while it is asking for that.
	// A daemon that serves needs Cast, a Scale, and a rig that is not Stepped.
	Serving bool
	// Cast makes the game that a start command asks for.
	Cast func(command.Start) (driven.Game, error)
	// Bots are the names that Cast knows, for the page to offer.
	Bots []string
	// Recorder is nil if the run is not recorded. The daemon starts and closes it.
	Recorder *recording.Recorder
}

// Daemon owns one tank.
type Daemon struct {
	Options
	telemetry *telemetry.Publisher
	commands  *command.Dispatcher
	reporter  reporter
	page      page
	handling  handling

	// life ends when the daemon is closed or its context ends, and with it every goroutine in workers.
	life    context.Context //nolint:containedctx // games that a command starts outlive the command's own
	end     context.CancelFunc
	workers sync.WaitGroup
	failed  chan error

	task   atomic.Pointer[task]
	asking atomic.Bool
	// request is what a person is being asked to do, or nil.
	request atomic.Pointer[string]
	// games counts those that have been recorded, and inGame is the number of the one in play, or 0.
	games, inGame atomic.Int32
}

// Open starts the loop and the telemetry. The tank is disarmed, and is stopped when ctx ends.
func Open(ctx context.Context, o Options) (*Daemon, error) {
	d := &Daemon{Options: o, failed: make(chan error, 1)}
	d.reporter.changes, d.reporter.quit = make(chan loop.Step, 64), make(chan struct{})
	d.reporter.complaints = make(chan error, 1)
	d.life, d.end = context.WithCancel(ctx)
	d.commands = command.NewDispatcher(recordedCommands{commands{d}, d.Recorder})
	d.Rig.Watch(d.watch)
	d.recordScans()
	if d.Scale != nil {
		d.Rig.Stand(d.home())
	} else {
		d.Rig.Place(d.home())
	}
	if !d.Rig.Stepped {
		d.Rig.Start()
	}

	var err error
	d.telemetry, err = telemetry.Open(d.Rig.Config, telemetry.Options{
		Version: o.Version, Mode: d.Rig.Kind(), Commands: d.commands, Log: o.Console.Logger(),
	})
	if err == nil {
		err = d.openPage()
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	if line := d.telemetry.SubscribeCommand(); line != "" {
		d.Console.Sayf("To see the telemetry: %s", line)
	}
	d.Recorder.Start()
	d.startReporting()
	d.workers.Go(d.reportLidar)
	d.workers.Go(func() {
		if <-d.life.Done(); ctx.Err() != nil {
			d.Rig.Stop(control.Signal)
		}
	})
	return d, nil
}

// home is where the tank is taken to be when it has been put down: its mark.
func (d *Daemon) home() hal.Pose {
	if d.Scale == nil {
		return hal.Pose{}
	}
	return d.Scale.OnFloor(d.Scale.Mark)
}

// watch runs in the control loop, after every step.
func (d *Daemon) watch(s *loop.Step) {
	// A lidar's finding comes as an order, but is a fault like the guard's, which the task sees for itself.
	if why := s.Orders.Stop; why != "" && why != control.Lost && why != control.Attended && why != control.Collision {
		if t := d.task.Load(); t != nil {
			t.cancel(fmt.Errorf("the tank stopped: %w", why))
		}
	}
	if d.reporter.armed && !s.State.Armed && s.State.Stopped != control.StopCommand {
		d.commands.Cancel() // an arm that was on its way must not undo a fault
	}
	if s.Orders.Stop == control.StopCommand {
		d.commands.NoteStop() // tankd stop does not pass through the dispatcher
	}
	d.handling.watch(s)
	d.recordStep(s)
	d.reporter.watch(s)
}

// Close removes power first, then says so and ends everything else. An error means that something may still have power.
func (d *Daemon) Close() error {
	if d.life.Err() != nil {
		d.Rig.Stop(control.Signal)
	}
	err := d.Rig.Close()
	d.end()
	d.commands.Close()
	d.workers.Wait()
	d.stopReporting()
	d.page.close()
	d.telemetry.Close()
	d.Recorder.Close()
	return err
}

// Commands takes commands from any transport.
func (d *Daemon) Commands() *command.Dispatcher { return d.commands }

// Broker is the MQTT broker in use.
func (d *Daemon) Broker() mqtt.Endpoint { return d.telemetry.Endpoint() }
