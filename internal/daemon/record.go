package daemon

import (
	"context"
	"encoding/json"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/game/driven"
	"tankd/internal/remote/command"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/perception"
	"tankd/internal/tank/rig"
	"tankd/internal/watch/recording"
	"tankd/internal/watch/telemetry"
)

// StateOf is a recorded step as telemetry showed it.
func StateOf(recorded *recording.Step) telemetry.State {
	step := recorded.Live()
	state := stateOf(&step)
	state.Loop.WorstLate, state.Loop.Overruns = milliseconds(recorded.WorstLate), recorded.Overruns
	if recorded.Task != "" {
		state.Mode = recorded.Task
	} else if step.Outputs.Powered {
		state.Mode = "drive"
	}
	return state
}

func (d *Daemon) recordStep(s *loop.Step) {
	status := recording.Status{WorstLate: time.Duration(d.reporter.worstLate.Load()), Overruns: d.reporter.overruns.Load()}
	if t := d.task.Load(); t != nil {
		status.Task = t.name
	}
	if k := d.Rig.Perception; k != nil {
		status.Lidar = k.Status().String()
	}
	status.Game = int(d.inGame.Load())
	d.Recorder.Step(s, status)
}

func (d *Daemon) recordScans() {
	if d.Recorder != nil && d.Rig.Perception != nil {
		d.Rig.Perception.Watch(func(v *perception.View) { d.Recorder.Add(recording.Line{Scan: recording.ScanOf(v)}) })
	}
}

func (d *Daemon) recordEvent(event telemetry.Event) {
	if d.Recorder == nil {
		return
	}
	if text, err := json.Marshal(event); err == nil {
		d.Recorder.Add(recording.Line{Event: text})
	}
}

// recordedCommands records what each command asked for, and never its text, which may hold anything.
type recordedCommands struct {
	tank     command.Tank
	recorder *recording.Recorder
}

func (c recordedCommands) record(asked recording.Command, err error) error {
	asked.Ending = recording.EndingOf(err)
	c.recorder.Add(recording.Line{Command: &asked})
	return err
}

func (c recordedCommands) Stop() {
	c.tank.Stop()
	c.recorder.Add(recording.Line{Command: &recording.Command{Name: "stop"}})
}

func (c recordedCommands) Arm(ctx context.Context) error {
	return c.record(recording.Command{Name: "arm"}, c.tank.Arm(ctx))
}

func (c recordedCommands) Start(ctx context.Context, s command.Start) error {
	return c.record(recording.Command{Name: "start", Bot: s.Bot, Against: s.Against, Rounds: s.Rounds}, c.tank.Start(ctx, s))
}

func (c recordedCommands) Drive(ctx context.Context, d command.Drive) error {
	asked := recording.Command{Name: "drive", Speed: recording.Float(d.Speed), Turn: recording.Float(d.Turn), For: d.For}
	return c.record(asked, c.tank.Drive(ctx, d))
}

func (c recordedCommands) SetPose(ctx context.Context, p hal.Pose) error {
	return c.record(recording.Command{Name: "pose", Pose: new(recording.PoseOf(p))}, c.tank.SetPose(ctx, p))
}

// recordGame notes the start of a game, and returns a setup through which all that its body learns is recorded.
func (d *Daemon) recordGame(game driven.Game, setup driven.Setup) driven.Setup {
	if d.Recorder == nil {
		return setup
	}
	start := recording.Game{
		Seed: game.Seed, Rounds: game.Rounds, Ticks: game.Ticks, Sighted: d.Rig.Surveyed, Hunting: game.Hunting,
	}
	for _, entry := range game.Entries {
		start.Bots = append(start.Bots, entry.Name)
	}
	d.Recorder.Add(recording.Line{Game: &start})
	d.inGame.Store(d.games.Add(1))
	tap := &recordedBody{Rig: d.Rig, person: setup.Person, recorder: d.Recorder}
	setup.Tank, setup.Person = tap, tap
	return setup
}

// recordedBody stands between a game's body and the world, where the real clock comes in.
type recordedBody struct {
	*rig.Rig
	person   rig.Attendant
	recorder *recording.Recorder
	plan     control.Plan
	sighting driven.Sighting
}

// Sighting is the one that was recorded, although on a real clock the lookout may have a newer one by now.
func (b *recordedBody) Sighting() (driven.Sighting, bool) { return b.sighting, b.Surveyed }

func (b *recordedBody) Follow(plan control.Plan) {
	b.plan = plan
	b.Rig.Follow(plan)
}

func (b *recordedBody) Await(ctx context.Context) (loop.Step, error) {
	step, err := b.Rig.Await(ctx)
	seen := step
	seen.Orders = loop.Orders{} // they point into the loop, which has moved on
	b.sighting, _ = b.Rig.Sighting()
	b.recorder.Add(recording.Line{Followed: &recording.Answer{
		Plan: recording.PlanOf(b.plan), Step: *recording.StepOf(&seen), Sighting: recording.SightingOf(b.sighting), Ending: recording.EndingOf(err),
	}})
	return step, err
}

func (b *recordedBody) Put(ctx context.Context, pose hal.Pose) error {
	err := b.person.Put(ctx, pose)
	b.recorder.Add(recording.Line{Put: &recording.Put{Pose: recording.PoseOf(pose), Ending: recording.EndingOf(err)}})
	return err
}
