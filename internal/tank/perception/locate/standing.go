package locate

import (
	"math"

	"tankd/hal"
	"tankd/internal/tank/plane"
)

// LocateAtRest finds a tank at rest from several scans, knowing only roughly which way it faces. It reports whether
// enough of them fit the arena and agree.
func (a Arena) LocateAtRest(scans [][]plane.Point, headingHint hal.Radians) (hal.Pose, bool) {
	var poses []hal.Pose
	for _, points := range scans {
		coarse, walls := a.coarsePose(findCandidates(points, headingHint))
		if walls.total() == 0 {
			continue
		}
		if match := a.matchWithRestarts(points, coarse); match.fits() {
			poses = append(poses, match.Pose)
		}
	}
	// A scan that someone walked through is an outlier, and must not move the mean.
	consensus := largestConsensus(poses)
	overAThirdOfScans := 3*len(consensus) > len(scans)
	overTwoThirdsOfMatches := 3*len(consensus) > 2*len(poses)
	return meanPose(consensus), overAThirdOfScans && overTwoThirdsOfMatches
}

// largestConsensus is the largest set of poses that are all close to one of them.
func largestConsensus(poses []hal.Pose) (largest []hal.Pose) {
	const positionTolerance, headingTolerance = wallGate / 3, plane.Degree / 2
	for _, p := range poses {
		var consensus []hal.Pose
		for _, q := range poses {
			positionAgrees := plane.PositionOf(p).DistanceTo(plane.PositionOf(q)) <= positionTolerance
			headingAgrees := math.Abs(float64(p.Heading-q.Heading)) <= headingTolerance
			if positionAgrees && headingAgrees {
				consensus = append(consensus, q)
			}
		}
		if len(consensus) > len(largest) {
			largest = consensus
		}
	}
	return largest
}

func meanPose(poses []hal.Pose) hal.Pose {
	var position plane.Point
	var heading hal.Radians
	share := 1 / float64(len(poses))
	for _, p := range poses {
		position = position.Plus(plane.PositionOf(p).Times(share))
		heading += p.Heading * hal.Radians(share)
	}
	return position.WithHeading(heading)
}
