package daemon

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tankd/arena"
	"tankd/control"
	"tankd/internal/tank/loop"
	"tankd/internal/watch/telemetry"
)

// reportEvery is by the wall clock, however fast a simulation runs.
const reportEvery = 50 * time.Millisecond

// complainEvery is by the tank's clock. A loose wire can fail every step.
const complainEvery = 10 * time.Second

var errWildSample = errors.New("a sensor gave a reading that no tank could have, which was dropped")

// reporter carries news from the control loop and the game, which cannot wait, to the terminal and MQTT, which may.
type reporter struct {
	// armed belongs to the control loop, which sends each step that changes it to changes.
	armed     bool
	changes   chan loop.Step
	worstLate atomic.Int64
	overruns  atomic.Uint64
	// quietUntil belongs to the control loop too, which sends the device errors that the tank rides out to complaints.
	quietUntil time.Duration
	complaints chan error
	dropped    int

	mu    sync.Mutex
	game  telemetry.Game
	tanks []tankStatus // empty unless a game is on

	quit    chan struct{}
	running sync.WaitGroup
}

type tankStatus struct {
	name   string
	energy float64
}

func (r *reporter) watch(s *loop.Step) {
	r.worstLate.Store(max(r.worstLate.Load(), int64(s.Late)))
	if s.Late >= control.Period {
		r.overruns.Add(1)
	}
	trouble := s.Err
	if trouble == nil && s.State.Dropped > r.dropped {
		trouble = errWildSample
	}
	r.dropped = s.State.Dropped
	if trouble != nil && s.State.Armed && s.Readings.Now >= r.quietUntil {
		r.quietUntil = s.Readings.Now + complainEvery
		select {
		case r.complaints <- trouble:
		default: // an earlier one is still to be told
		}
	}
	if s.State.Armed == r.armed {
		return
	}
	r.armed = s.State.Armed
	select {
	case r.changes <- *s:
	default: // the state still carries the last reason
	}
}

// show keeps what the status needs from a tick, or forgets the game if view is nil.
func (r *reporter) show(view *arena.View) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tanks = r.tanks[:0]
	if view == nil {
		return
	}
	for i := range view.Tanks {
		r.tanks = append(r.tanks, tankStatus{view.Tanks[i].Name, view.Tanks[i].Energy})
	}
	ours := &view.Tanks[0]
	r.game = telemetry.Game{
		Round: view.Round, Tick: view.Tick, Bot: ours.Name, Energy: telemetry.Number(ours.Energy),
		Pose: telemetry.GamePose{
			X: telemetry.Number(ours.Pose.X), Y: telemetry.Number(ours.Pose.Y),
			Heading: degrees(ours.Pose.Heading), Gun: degrees(ours.GunHeading), Radar: degrees(ours.RadarHeading),
		},
	}
}

func (d *Daemon) startReporting() {
	r := &d.reporter
	r.running.Go(func() {
		ticker := time.NewTicker(reportEvery)
		defer ticker.Stop()
		for {
			select {
			case s := <-r.changes:
				d.reportChange(&s)
			case err := <-r.complaints:
				d.reportComplaint(err)
			case <-ticker.C:
			case <-r.quit:
				if len(r.complaints) > 0 {
					d.reportComplaint(<-r.complaints)
				}
				for len(r.changes) > 0 {
					s := <-r.changes
					d.reportChange(&s)
				}
				d.reportState()
				return
			}
			d.reportState()
		}
	})
}

func (d *Daemon) stopReporting() {
	close(d.reporter.quit)
	d.reporter.running.Wait()
	d.Console.Status("")
}

// wantedStops are those that are no fault.
var wantedStops = []control.Cause{control.StopCommand, control.Signal, control.Finished, control.Attended}

func (d *Daemon) reportChange(s *loop.Step) {
	if !s.State.Armed && !d.awaitNoPower(s) {
		return
	}
	event := telemetry.Event{Time: telemetry.Number(s.Readings.Now.Seconds()), What: telemetry.Armed{}}
	line := "Armed."
	if cause := s.State.Stopped; !s.State.Armed {
		stop := telemetry.Stopped{Code: string(cause), Cause: s.Why().Error()}
		event.What, line = stop, fmt.Sprintf("Stopped: %s.", stop.Cause)
		if !slices.Contains(wantedStops, cause) {
			event.What = telemetry.Fault(stop)
		}
	}
	d.send(event)
	// A simulated tank that arms itself and finishes its run has nothing to warn anyone of, and a tank that waits for a
	// person says so by its question.
	if !d.Rig.Stepped && s.State.Stopped != control.Attended {
		d.Console.Sayf("%s", line)
	}
}

func (d *Daemon) reportComplaint(err error) {
	d.warn(fmt.Sprintf("a device had trouble while the tank was armed (%v): if this repeats, check the wiring with tankd doctor", err))
}

// state is the tank as it is now, without its game.
func (d *Daemon) state() telemetry.State {
	r, s := &d.reporter, d.Rig.Latest()
	state := stateOf(&s)
	state.Loop.WorstLate, state.Loop.Overruns = milliseconds(time.Duration(r.worstLate.Load())), r.overruns.Load()
	if t := d.task.Load(); t != nil {
		state.Mode = t.name
	} else if s.Outputs.Powered {
		state.Mode = "drive"
	}
	return state
}

func (d *Daemon) reportState() {
	r, state := &d.reporter, d.state()
	var status strings.Builder
	r.mu.Lock()
	if game := r.game; len(r.tanks) > 0 {
		state.Game = &game
		fmt.Fprintf(&status, "round %d tick %d |", game.Round, game.Tick)
		for _, tank := range r.tanks {
			fmt.Fprintf(&status, " %s %.0f", tank.name, tank.energy)
		}
		fmt.Fprintf(&status, " | duty %+.2f %+.2f | drift %.0f cm", state.Duty.Left, state.Duty.Right, 100*state.Uncertainty.Position)
		if state.Battery != 0 {
			fmt.Fprintf(&status, " | %.1f V", state.Battery)
		}
	}
	r.mu.Unlock()
	d.telemetry.State(state)
	d.Console.Status(status.String())
}

func stateOf(s *loop.Step) telemetry.State {
	type number = telemetry.Number
	state := telemetry.State{
		Time: number(s.Readings.Now.Seconds()), Armed: s.State.Armed, Mode: "idle",
		Pose: telemetry.PoseOf(s.State.Pose), Plan: telemetry.PoseOf(s.State.Target),
		Uncertainty: telemetry.Uncertainty{Position: number(s.State.Uncertainty), Heading: number(s.State.HeadingUncertainty)},
		Speed:       number(s.State.Speed),
		Duty:        telemetry.Duty{Left: number(s.Outputs.Left), Right: number(s.Outputs.Right)},
		Gyro:        number(s.Believed.Rotation.Rate - s.State.GyroBias),
		Battery:     number(s.State.Battery),
		WildSamples: s.State.Dropped,
		Loop:        telemetry.Loop{Period: milliseconds(control.Period), Late: milliseconds(s.Late)},
	}
	if s.State.Stopped != "" {
		state.StopReason = s.State.Stopped.Error()
	}
	return state
}

func milliseconds(d time.Duration) telemetry.Number { return telemetry.Number(d.Seconds() * 1000) }
