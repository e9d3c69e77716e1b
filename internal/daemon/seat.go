package daemon

import (
	"context"
	"sync/atomic"

	"tankd/arena"
	"tankd/hal"
	"tankd/internal/console"
	"tankd/internal/field"
	"tankd/internal/match/guest"
	"tankd/internal/match/protocol"
	"tankd/internal/seat"
	"tankd/internal/watch/monitor"
)

// Join plays a seat in somebody's match with this tank, as part of a task. The options say which seat and with which
// bot. With consent, a real tank is taken to be on its mark and arms itself, the first time that the host asks,
// unless the match is under way.
func (d *Daemon) Join(ctx context.Context, o guest.Options, consent bool) (protocol.Result, error) {
	s := &matchSeat{arming: d.arming, monitor: d.monitor, console: d.Console, consent: consent}
	o.Tank = guest.NewTank(d.Rig, s.ask)
	o.Tank.OnTerms, o.OnTurn, o.Note = s.onTerms, s.onTurn, d.monitor.Note
	defer d.monitor.GameOver()
	return guest.Play(ctx, o)
}

// matchSeat arms and reports a tank in a match that is refereed elsewhere.
type matchSeat struct {
	arming  *arming
	monitor *monitor.Monitor
	console *console.Console
	consent bool
	agreed  atomic.Pointer[field.Scale]
	// The gun's heat and the power ordered in the tick before, which tell whether a shot left.
	heat, power float64
}

func (s *matchSeat) onTerms(scale field.Scale, underWay bool) {
	// The same command, repeated to rejoin, finds the tank wherever it stopped. Believing itself on a mark, it would
	// drive through the others.
	s.consent = s.consent && !underWay
	s.agreed.Store(&scale)
	s.console.Sayf("In this match %v.", scale)
}

// ask has a person put the tank at a pose and arm it, unless they have consented already.
func (s *matchSeat) ask(ctx context.Context, pose hal.Pose) error {
	if !s.consent {
		return s.arming.AskToArm(ctx, "put the tank "+protocol.Directions(pose))
	}
	s.consent = false
	s.arming.state.post(event{kind: tankPlaced})
	return s.arming.Arm(ctx)
}

// onTurn reports a tick. A seat knows only its own tank, so the others are on the host's page alone.
func (s *matchSeat) onTurn(round seat.Round, turn *seat.Turn) {
	ours := arena.TankView{
		Name: round.Name, Alive: !turn.Finished || turn.Energy > 0, Pose: turn.Pose, Velocity: turn.Velocity,
		GunHeading: turn.GunHeading, RadarHeading: turn.RadarHeading, Energy: turn.Energy, GunHeat: turn.GunHeat,
		Events: turn.Events, Shapes: turn.Shapes, Log: turn.Log,
	}
	if turn.Tick > 0 && turn.GunHeat > s.heat {
		ours.Fired = s.power
	}
	s.heat, s.power = turn.GunHeat, turn.Orders.Fire
	scale := s.agreed.Load()
	view := arena.View{Round: round.Number, Tick: turn.Tick, Field: scale.Field, Tanks: []arena.TankView{ours}}
	s.monitor.TickOn(scale, &view)
}
