// Package overlay draws the destinations and waves of the built-in bots, in colours that mean the same for them all.
package overlay

import (
	"slices"

	"tankd/bots"
)

// The colours.
const (
	Path   bots.Colour = 0x4caf50 // green: where the tank is going
	Ours   bots.Colour = 0x42a5f5 // blue: the waves of its own shots
	Theirs bots.Colour = 0xff7043 // orange: the enemy's waves
)

// Destination shows, for this tick, where the tank is heading for.
func Destination(t *bots.SimpleTank, goal bots.Point) {
	t.DrawLine(t.Position(), goal, Path)
	t.DrawPoint(goal, Path)
}

type wave struct {
	origin       bots.Point
	fired        int
	speed, reach float64
}

// shots is a tank's own waves in one round.
type shots struct {
	round int
	waves []wave
}

// Shot shows the wave of a shot ordered in this tick, until it has grown to a reach.
func Shot(t *bots.SimpleTank, speed, reach float64) {
	if !t.Watched() {
		return
	}
	s := bots.Memory[shots](t)
	if s.round != t.Round() {
		*s = shots{round: t.Round()}
		t.OnPaint(func() { s.paint(t) })
	}
	s.waves = append(s.waves, wave{t.Position(), t.Tick(), speed, reach})
}

func (s *shots) paint(t *bots.SimpleTank) {
	radius := func(w wave) float64 { return float64(t.Tick()-w.fired) * w.speed }
	s.waves = slices.DeleteFunc(s.waves, func(w wave) bool { return radius(w) > w.reach })
	for _, w := range s.waves {
		t.DrawCircle(w.origin, radius(w), Ours)
	}
}
