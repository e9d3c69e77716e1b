package targeting

import (
	"math"

	"tankd/bots"
)

// HeadOn fires at where the target is.
type HeadOn struct{}

// Watch implements [Gun].
func (HeadOn) Watch(Scene) {}

// Aim implements [Gun].
func (HeadOn) Aim(s Scene) bots.Angle { return s.direct() }

// Linear leads a target that keeps its heading and speed, by formula. An aim point beyond a wall is moved to the
// nearest place on the field, as if the target slid along that wall. At a real thing that would outrun the bullet, it
// fires head-on.
type Linear struct{}

// Watch implements [Gun].
func (Linear) Watch(Scene) {}

// Aim implements [Gun].
func (Linear) Aim(s Scene) bots.Angle {
	speed, v := s.speed(), s.Target.Velocity
	distance := s.From.DistanceTo(s.Target.Position)
	// The flight time t solves |offset + velocity·t| = speed·t. This root is the first that is positive, if any is.
	receding := distance * v * (s.Target.Heading - s.direct()).Cos()
	excess := speed*speed - v*v
	flight := (receding + math.Sqrt(receding*receding+excess*distance*distance)) / excess
	catchesUp := flight >= 0 && !math.IsInf(flight, 1) // false for NaN
	if !catchesUp {
		return s.direct()
	}
	return s.From.HeadingTo(s.Field.Clamp(s.Target.Position.Project(s.Target.Heading, v*flight), halfTank))
}

// IterativeLinear leads the same target as [Linear] does, but a tick at a time, and expects a wall to stop it.
type IterativeLinear struct{}

// Watch implements [Gun].
func (IterativeLinear) Watch(Scene) {}

// Aim implements [Gun].
func (IterativeLinear) Aim(s Scene) bots.Angle { return s.aimAtSteady(0) }

// Circular leads a target that keeps its speed and its rate of turn, which it takes from the last two sightings.
type Circular struct {
	last     Scene
	turnRate bots.Angle
}

// Watch implements [Gun].
func (c *Circular) Watch(s Scene) {
	// At 10° a tick, a tank unseen for longer than this may have turned either way.
	const longestGap = 17
	c.turnRate = 0
	if gap := s.Target.Tick - c.last.Target.Tick; s.follows(&c.last) && gap <= longestGap {
		c.turnRate = (s.Target.Heading - c.last.Target.Heading).Relative() / bots.Angle(gap)
	}
	c.last = s
}

// Aim implements [Gun].
func (c *Circular) Aim(s Scene) bots.Angle { return s.aimAtSteady(c.turnRate) }

// move is what a tank did in one tick.
type move struct {
	turn     bots.Angle
	velocity float64
}

func (s *Scene) aimAtSteady(turnRate bots.Angle) bots.Angle {
	meeting, _ := s.play(func(int) move { return move{turnRate, s.Target.Velocity} })
	return s.From.HeadingTo(meeting)
}

// play moves the target on, a tick at a time, until the bullet catches up with it or a wall stops it.
func (s *Scene) play(moveAt func(tick int) move) (at bots.Point, stopped bool) {
	const margin = halfTank - 0.01 // rounding must not stop a tank that is driving along a wall
	at = s.Target.Position
	heading, speed := s.Target.Heading, s.speed()
	for tick := 0; float64(tick)*speed < s.From.DistanceTo(at); tick++ {
		m := moveAt(tick)
		heading += m.turn
		at = at.Project(heading, m.velocity)
		if !s.Field.Contains(at, margin) {
			return s.Field.Clamp(at, halfTank), true
		}
	}
	return at, false
}
