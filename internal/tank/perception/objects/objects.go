// Package objects tracks the things that a lidar sees on the floor. It has no clock and no goroutine.
//
// The steps from a scan to objects are:
//  1. Clustering groups the points that are clear of the walls (clusters.go).
//  2. Each cluster gives a detection, which estimates the centre of the thing behind the points (detection.go).
//  3. Association gives each detection to a track, and starts and ends tracks (tracker.go).
//  4. Each track fits a constant velocity to its latest detections (track.go, motion.go).
//
// Ray casting tells what is occluded and where there is free space (sweep.go). Lengths are in metres.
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
	// At is the time at which its centre is at Pose. The heading is the way that it moves, or last moved.
	At   time.Duration
	Pose hal.Pose
	// Speed is exactly 0 for an object that stands still.
	Speed hal.MetresPerSecond
	// Radius encloses it.
	Radius hal.Metres
}

// PoseAt is where the object will be at a later time, if it keeps its velocity.
func (o Object) PoseAt(now time.Duration) hal.Pose {
	travel := hal.Metres(float64(o.Speed) * (now - o.At).Seconds())
	return plane.Compose(o.Pose, hal.Pose{X: travel})
}

// radiusMargin is how far outside an object's circle a point of it may be.
const radiusMargin = 0.08

// IDAt is the ID of the object that a point is part of, or 0.
func IDAt(objects []Object, p plane.Point) (id int) {
	nearest := radiusMargin
	for _, o := range objects {
		if gap := p.DistanceTo(plane.PositionOf(o.Pose)) - float64(o.Radius); gap < nearest {
			id, nearest = o.ID, gap
		}
	}
	return id
}
