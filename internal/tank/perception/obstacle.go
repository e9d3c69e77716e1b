package perception

import (
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/perception/objects"
	"tankd/internal/tank/plane"
)

// Obstacle is what the guard kept the tank from running into.
type Obstacle struct {
	// At is the last step in which it did so, and Way the way that it barred.
	At  time.Duration
	Way control.Way
	// Point is the part of it that is in the way, on the floor, and Bearing the same from the tank's front.
	Point   plane.Point
	Bearing hal.Radians
	// Object is the ID of the tracked object. It is 0 for a wall, for clutter against one, or for something too new.
	Object int
}

// Obstacle is the latest, and has no Way if there has been none.
func (p *Pipeline) Obstacle() Obstacle {
	if o := p.obstacle.Load(); o != nil {
		return *o
	}
	return Obstacle{}
}

// recordObstacle takes a step in which the guard blocked the tank.
func (p *Pipeline) recordObstacle(s *loop.Step) {
	fromTank := p.limits[s.State.Blocked]
	onFloor := plane.FrameOf(p.pose).ToParent(fromTank)
	p.obstacle.Store(&Obstacle{
		At:      s.Readings.Now,
		Way:     s.State.Blocked,
		Point:   onFloor,
		Bearing: hal.Radians(fromTank.Angle()),
		Object:  objects.IDAt(p.applied.Objects, onFloor),
	})
}
