package targeting

import (
	"math"

	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/internal/situation"
)

// Wave is a circle that grows at a bullet's speed, and stands for every shot that could have been fired.
//
// A guess factor names one of those shots: 0 is head-on, 1 the widest lead that the target can force by keeping on
// its way, and -1 the widest if it reverses.
type Wave struct {
	Origin bots.Point
	Tick   int // of the sighting that the shot was aimed by, one before it was fired
	Speed  float64
	Direct bots.Angle // from the origin to the target at that sighting
	Way    float64    // 1 if the target was going clockwise round the origin, -1 if anticlockwise
}

// Radius returns how far the bullet gets in the step that can hit a tank where it stands at a tick.
func (w Wave) Radius(tick int) float64 { return float64(tick-w.Tick) * w.Speed }

// Heading returns the heading of the shot with a guess factor.
func (w Wave) Heading(factor float64) bots.Angle {
	return (w.Direct + bots.Angle(w.Way*factor)*escapeAngle(w.Speed)).Absolute()
}

// Factor returns the guess factor of the shot that passes through a point.
func (w Wave) Factor(p bots.Point) float64 {
	return w.Way * float64((w.Origin.HeadingTo(p)-w.Direct).Relative()/escapeAngle(w.Speed))
}

// tolerance is how far a guess factor may be off and still hit a tank at a point.
func (w Wave) tolerance(p bots.Point) float64 {
	return float64(halfWidth(w.Origin.DistanceTo(p)) / escapeAngle(w.Speed))
}

func escapeAngle(speed float64) bots.Angle { return bots.Radians(math.Asin(rules.MaxVelocity / speed)) }

func halfWidth(distance float64) bots.Angle { return bots.Radians(math.Atan2(halfTank, distance)) }

// Waves follows waves until they reach the target, each with a note of type T. It is what a learning gun is built
// on. The zero value is ready to use.
type Waves[T any] struct {
	last   Scene
	trail  situation.Trail
	flying []notedWave[T]
}

type notedWave[T any] struct {
	Wave
	note T
}

// Watch takes in a sighting, and calls arrive for each wave that has reached the target since the one before, with
// the place where it did. Waves end unreported with the round, or if the target changes or is lost for long.
func (w *Waves[T]) Watch(s Scene, arrive func(wave Wave, note T, at bots.Point)) {
	const longestGap = 60 // about the longest flight
	if !s.follows(&w.last) || s.Target.Tick-w.last.Target.Tick > longestGap {
		w.flying, w.trail = w.flying[:0], situation.Trail{}
	}
	before, now := &w.last.Target, &s.Target
	kept := w.flying[:0]
	for i := range w.flying {
		f := &w.flying[i]
		lead := f.lead(now)
		if lead > 0 {
			kept = append(kept, *f)
			continue
		}
		back := lead / (lead - f.lead(before)) // the share of the way back to the last sighting
		arrive(f.Wave, f.note, bots.Point{
			X: now.Position.X + back*(before.Position.X-now.Position.X),
			Y: now.Position.Y + back*(before.Position.Y-now.Position.Y),
		})
	}
	w.flying, w.last = kept, s
	w.trail.Add(s.From, s.Target)
}

// lead is how far a tank is ahead of the middle of the bullet's step.
func (w Wave) lead(target *bots.ScannedRobot) float64 {
	return w.Origin.DistanceTo(target.Position) - w.Radius(target.Tick) + w.Speed/2
}

// Of returns the wave of a scene, which is of the sighting last watched.
func (w *Waves[T]) Of(s Scene) Wave {
	return Wave{
		Origin: s.From, Tick: s.Target.Tick, Speed: s.speed(),
		Direct: s.direct(), Way: math.Copysign(1, w.trail.Way),
	}
}

// Launch starts to follow the wave of a scene.
func (w *Waves[T]) Launch(s Scene, note T) { w.flying = append(w.flying, notedWave[T]{w.Of(s), note}) }

func (w *Waves[T]) situation(s Scene) situation.Situation {
	return w.trail.Describe(s.Field, s.From, s.Target, s.speed())
}
