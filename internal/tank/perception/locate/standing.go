package locate

import (
	"math"
	"slices"

	"tankd/hal"
	"tankd/internal/tank/plane"
)

// Standing finds a tank at rest from several scans, knowing only roughly which way it faces. It reports whether
// enough of them fit the arena and agree.
func (a Arena) Standing(scans [][]plane.Point, hint hal.Radians) (hal.Pose, bool) {
	var poses []hal.Pose
	l := Locator{arena: a}
	for _, points := range scans {
		if pose, walls := a.place(outlineOf(points, hint)); walls.all() > 0 {
			if m := l.settle(points, pose); m.merit > 0 {
				poses = append(poses, m.Pose)
			}
		}
	}
	// The pose is the mean of the largest group, so a scan that someone walked through has no say.
	var group []hal.Pose
	for _, p := range poses {
		near := slices.DeleteFunc(slices.Clone(poses), func(q hal.Pose) bool {
			return plane.Of(p).To(plane.Of(q)) > onWall/3 || math.Abs(float64(p.Heading-q.Heading)) > plane.Degree/2
		})
		if len(near) > len(group) {
			group = near
		}
	}
	var mean hal.Pose
	for _, p := range group {
		share := 1 / float64(len(group))
		mean = plane.Of(mean).Plus(plane.Of(p).Times(share)).Facing(mean.Heading + p.Heading*hal.Radians(share))
	}
	return mean, 3*len(group) > len(scans) && 3*len(group) > 2*len(poses)
}
