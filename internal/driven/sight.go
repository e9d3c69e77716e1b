package driven

import (
	"time"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/control"
	"tankd/hal"
	"tankd/internal/lookout"
	"tankd/internal/plane"
)

// sighted is a [Tank] that may have a lidar.
type sighted interface{ Sight() *lookout.Lookout }

// lookout is nil unless a lidar has measured the arena.
func (b *Body) lookout() *lookout.Lookout {
	if tank, ok := b.Tank.(sighted); ok {
		return tank.Sight()
	}
	return nil
}

// Object is a real thing on the floor, in the game's units. It may stand in the margin, outside the field.
type Object struct {
	// ID counts from 1, and stays with the object for as long as it is tracked.
	ID int
	arena.Pose
	// Velocity is in units a tick, along the heading, and exactly 0 for an object that stands still.
	Velocity float64
}

// Objects is what the lidar tracks, as it stands at the end of the last tick. It is empty without one.
func (b *Body) Objects() (all []Object) {
	if b.lookout() == nil {
		return nil
	}
	for _, o := range b.lookout().Objects() {
		all = append(all, Object{
			ID: o.ID, Pose: b.Scale.InGame(o.After(b.awaited + control.Period)),
			Velocity: float64(o.Speed) * b.Scale.Tick.Seconds() / float64(b.Scale.Unit),
		})
	}
	return all
}

// Collision is the guard's stopping the tank short of something real.
type Collision struct {
	// Object is its ID, or 0 for a wall, clutter against one, or a thing not yet tracked.
	Object int
	// Bearing is clockwise from the hull's front, within ±π.
	Bearing float64
}

// Blocked reports whether the guard held the tank back during the last tick, and from what.
func (b *Body) Blocked() (Collision, bool) {
	if b.lookout() == nil {
		return Collision{}, false
	}
	o := b.lookout().Obstacle()
	if o.Way == 0 || o.At <= b.awaited-b.Scale.Tick {
		return Collision{}, false
	}
	return Collision{Object: o.Object, Bearing: rules.Relative(-float64(o.Bearing))}, true
}

// favourHeading moves a plan sideways, most of the way to where the tank is.
//
// The rules turn and then move, while a tank does both at once, so every curve leaves it a little wide. Steering
// straight back costs a degree or two of heading. With no drift to share the leash with, it can take its time.
func (b *Body) favourHeading(plan *control.Plan) {
	const share = 0.7
	most := hal.Metres(b.Scale.Leash.Distance/3) * b.Scale.Unit
	aside := hal.Pose{Y: max(-most, min(share*plane.Between(plan.From, b.measured).Y, most))}
	plan.From, plan.To = plane.After(plan.From, aside), plane.After(plan.To, aside)
}

// awaitFix gives a lost tank's lidar time to find it: for whoever hides the walls to move on, or a plug to settle.
func (b *Body) awaitFix() (found bool, err error) {
	const patience, look = 3 * time.Second, 100 * time.Millisecond
	for waited := time.Duration(0); b.lookout() != nil && waited < patience; waited += look {
		step, err := b.do(control.Plan{OpenLoop: true, Lasts: look, Last: true})
		if err != nil || !b.lost(&step) {
			return err == nil, err
		}
	}
	return false, nil
}
