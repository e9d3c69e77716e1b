package daemon

import (
	"context"
	"errors"
	"math"

	"tankd/arena"
	"tankd/control"
	"tankd/internal/game/driven"
	"tankd/internal/tank/rig"
	"tankd/internal/watch/recording"
)

// Outcome is how a game went.
type Outcome struct {
	arena.Result
	// Truth is nil unless the tank is simulated and steps with the game.
	Truth *Truth
}

// Truth is how a game looked from outside the simulator.
type Truth struct {
	// The errors are of the position that the bot was shown at each tick.
	RMSMillimetres float64 `json:"rms_mm"`
	MaxMillimetres float64 `json:"max_mm"`
	WallContacts   int     `json:"wall_contacts"`
	// ThingContacts is with whatever else is on the floor.
	ThingContacts int `json:"thing_contacts"`
	// PutBack counts the times that the tank needed a person: it was lost, or its battery had run down.
	PutBack int `json:"put_back"`

	squares, ticks float64
}

func (t *Truth) add(millimetres float64) {
	t.squares, t.ticks = t.squares+millimetres*millimetres, t.ticks+1
	t.RMSMillimetres, t.MaxMillimetres = math.Sqrt(t.squares/t.ticks), max(t.MaxMillimetres, millimetres)
}

// Play plays a game with a tank that is armed, as part of a task. Even with an error, it returns the outcome so far.
func (d *Daemon) Play(ctx context.Context, game driven.Game) (Outcome, error) {
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	m := &match{Daemon: d, abandon: abandon, body: driven.New(ctx, d.recordGame(game, driven.Setup{
		Tank: d.Rig, Person: d.attendant(), Scale: *d.Scale, Model: d.Rig.Model, SpeedLimit: d.Rig.SpeedLimit,
		Hunting: game.Hunting,
	}))}
	d.Rig.InWorld(func(*rig.World) { m.truth = new(Truth) })
	b, seats, err := game.Battle(m.body)
	if err != nil {
		return Outcome{}, err
	}
	b.OnTick, b.OnRound = m.onTick, m.onRound
	if d.Recorder != nil {
		m.seats = recording.Tap(b.Entrants)
	}

	result, err := b.Run(ctx)
	if err == nil {
		err = m.body.Rest()
	}
	err = errors.Join(err, seats.Close())
	d.inGame.Store(0)
	d.Recorder.Add(recording.Line{GameOver: new(recording.EndingOf(err))})
	d.reporter.show(nil)
	d.page.show(nil)
	d.Rig.InWorld(func(world *rig.World) {
		m.truth.WallContacts = world.Truth.WallContacts()
		m.truth.PutBack = m.body.PutBack + world.BatteryChanges()
		m.truth.ThingContacts = world.Truth.ThingContacts()
	})
	return Outcome{result, m.truth}, err
}

// objectsKnownBy is the tick by which a lidar has made out whatever is in view.
const objectsKnownBy = 15

// match is a game in play.
type match struct {
	*Daemon
	abandon context.CancelCauseFunc
	body    *driven.Body
	truth   *Truth
	seats   recording.Seats // nil unless it is recorded
	view    *arena.View
	faults  []error // the last said of each bot
	aim     float64 // of the gun in the tick before, from which a shot leaves
}

func (m *match) onTick(view *arena.View) {
	m.view = view
	ours := &view.Tanks[0]
	if ours.Fault != nil {
		// The rules would only brake it, and a tank whose bot has gone wrong is not to be trusted with that.
		m.Rig.Stop(control.Panic)
	}
	if ours.Alive {
		m.Rig.InWorld(func(world *rig.World) {
			shown, truly := m.Scale.OnFloor(ours.Pose), world.Truth.Pose()
			m.truth.add(1000 * math.Hypot(float64(shown.X-truly.X), float64(shown.Y-truly.Y)))
		})
	}
	if m.seats != nil {
		m.Recorder.Add(recording.Line{Tick: m.seats.Tick(view)})
	}
	m.reporter.show(view)
	m.page.show(view)
	m.publishTick(view)
	m.sayFaults(view)
	if view.Tick == objectsKnownBy && m.body.Hunting && len(ours.Objects) == 0 {
		m.warn("the lidar tracks no object on the field: put one there that is taller than its beam, or simulate one with --set floor.boxes=1")
	}
	if !ours.Alive {
		if err := m.body.Idle(); err != nil {
			m.abandon(err)
		}
	}
}

func (m *match) sayFaults(view *arena.View) {
	if view.Tick == 0 {
		m.faults = make([]error, len(view.Tanks))
	}
	for i := range view.Tanks {
		if fault := view.Tanks[i].Fault; fault != nil && m.faults[i] == nil {
			m.faults[i] = fault
			m.warn(fault.Error())
		}
	}
}
