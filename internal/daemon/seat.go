package daemon

import (
	"context"
	"sync/atomic"

	"tankd/arena"
	"tankd/hal"
	"tankd/internal/field"
	"tankd/internal/match/guest"
	"tankd/internal/match/protocol"
	"tankd/internal/seat"
)

// Join plays a seat in somebody's match with this tank, as part of a task. The options say which seat and with which
// bot. With consent, a real tank is taken to be on its mark and arms itself, the first time that the host asks,
// unless the match is under way.
func (d *Daemon) Join(ctx context.Context, o guest.Options, consent bool) (protocol.Result, error) {
	s := &seated{match: match{Daemon: d}, consent: consent}
	o.Tank = guest.NewTank(d.Rig, s.ask)
	o.Tank.OnTerms = func(scale field.Scale, underWay bool) {
		// The same command, repeated to rejoin, finds the tank wherever it stopped. Believing itself on a mark, it would
		// drive through the others.
		s.consent = s.consent && !underWay
		s.agreed.Store(&scale)
		d.Console.Sayf("In this match %v.", scale)
	}
	o.Note, o.OnTurn = d.warn, s.onTurn
	defer d.page.show(nil)
	defer d.reporter.show(nil)
	return guest.Play(ctx, o)
}

// seated is a tank in a match that is refereed elsewhere.
type seated struct {
	match
	consent bool
	agreed  atomic.Pointer[field.Scale]
	// The gun's heat and the power ordered in the tick before, which tell whether a shot left.
	heat, power float64
}

// ask has a person put the tank at a pose and arm it, unless they have consented already.
func (s *seated) ask(ctx context.Context, pose hal.Pose) error {
	if !s.consent {
		return s.AskToArm(ctx, "put the tank "+protocol.Directions(pose))
	}
	s.consent = false
	s.handling.moved.Store(false)
	return s.Arm(ctx)
}

// onTurn reports a tick. A seat knows only its own tank, so the others are on the host's page alone.
func (s *seated) onTurn(round seat.Round, turn *seat.Turn) {
	view := &arena.View{Round: round.Number, Tick: turn.Tick, Field: s.Scale.Field, Tanks: []arena.TankView{{
		Name: round.Name, Alive: !turn.Finished || turn.Energy > 0, Pose: turn.Pose, Velocity: turn.Velocity,
		GunHeading: turn.GunHeading, RadarHeading: turn.RadarHeading, Energy: turn.Energy, GunHeat: turn.GunHeat,
		Events: turn.Events, Shapes: turn.Shapes, Log: turn.Log,
	}}}
	if turn.Tick > 0 && turn.GunHeat > s.heat {
		view.Tanks[0].Fired = s.power
	}
	s.heat, s.power = turn.GunHeat, turn.Orders.Fire
	s.reporter.show(view)
	s.publishTick(view)
	// The page draws this tank's own field, which need not be the match's.
	view.Tanks[0].Pose = s.Scale.InGame(s.agreed.Load().OnFloor(turn.Pose))
	s.page.show(view)
}
