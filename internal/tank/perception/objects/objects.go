// Package objects tracks the things that a lidar sees on the floor. It has no clock and no goroutine.
package objects

import (
	"time"

	"tankd/hal"
	"tankd/internal/tank/plane"
)

// Object is a thing on the floor.
type Object struct {
	// ID counts from 1. An object that is lost and soon found again keeps it.
	ID int
	// At is the time at which its middle is at Pose. The heading is the way that it moves, or last moved.
	At   time.Duration
	Pose hal.Pose
	// Speed is exactly 0 for an object that stands still.
	Speed hal.MetresPerSecond
	// Radius encloses it.
	Radius hal.Metres
}

// After is where the object will be at a later time, if it keeps on.
func (o Object) After(now time.Duration) hal.Pose {
	return plane.After(o.Pose, hal.Pose{X: hal.Metres(float64(o.Speed) * (now - o.At).Seconds())})
}

// outline is how far outside an object's circle a point of it may be.
const outline = 0.08

// At is the ID of the object that a point is part of, or 0.
func At(objects []Object, p plane.Point) (id int) {
	nearest := outline
	for _, o := range objects {
		if outside := p.To(plane.Of(o.Pose)) - float64(o.Radius); outside < nearest {
			id, nearest = o.ID, outside
		}
	}
	return id
}

// Sweep is a scan on the floor.
type Sweep struct {
	// At is when it ended, and From where the lidar was then.
	At   time.Duration
	From plane.Point
	// Points are in the order of their beams, and Times says when each was taken.
	Points []plane.Point
	Times  []time.Duration
	// Body is where beams met the tank itself. Nothing was seen in those directions.
	Body []plane.Point
}

// Lay takes a sweep that is in the tank's frame out onto the floor.
func (s *Sweep) Lay(tank plane.Frame) {
	s.From = tank.Out(s.From)
	for _, points := range [...][]plane.Point{s.Points, s.Body} {
		for i, p := range points {
			points[i] = tank.Out(p)
		}
	}
}
