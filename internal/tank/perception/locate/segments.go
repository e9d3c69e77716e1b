package locate

import (
	"math"

	"tankd/internal/tank/plane"
)

const (
	// A point further than this from a chord lies round a corner. It is three times a lidar's range noise.
	splitDistance = 0.045
	// Fewer points, or a shorter run of them, say too little about a segment's direction.
	minSegmentPoints = 5
	minSegmentLength = 0.15
)

// segment is a straight run of points.
type segment struct {
	centroid          plane.Point
	direction, length float64
}

// normal is the segment's unit normal that points away from the origin.
func (s segment) normal() plane.Point {
	normal := plane.UnitVector(s.direction + math.Pi/2)
	if normal.Dot(s.centroid) < 0 {
		return normal.Times(-1)
	}
	return normal
}

// extractSegments finds the straight runs among points that are in the order of their beams.
func extractSegments(points []plane.Point) (segments []segment) {
	start := 0
	for i := 1; i <= len(points); i++ {
		if i == len(points) || isBreakpoint(points[i-1], points[i]) {
			segments = appendStraightRuns(segments, points[start:i])
			start = i
		}
	}
	return segments
}

// isBreakpoint reports whether neighbouring points are on different surfaces. The gap that is allowed grows with
// range, because beams land further apart there, and more so on a slanting wall.
func isBreakpoint(p, next plane.Point) bool {
	const gap, gapPerMetre = 0.05, 0.06
	return next.DistanceTo(p) > gap+gapPerMetre*next.Length()
}

// appendStraightRuns splits a run at the point furthest from its chord, until every piece is straight. This is the
// iterative end-point fit.
func appendStraightRuns(segments []segment, run []plane.Point) []segment {
	if len(run) < minSegmentPoints {
		return segments
	}
	chord := run[len(run)-1].Minus(run[0])
	length := chord.Length()
	corner, cornerDistance := 0, 0.0
	for i, p := range run {
		distance := p.DistanceTo(run[0]) // a run that goes all the way round has too short a chord to measure from
		if length > splitDistance {
			distance = math.Abs(chord.Cross(p.Minus(run[0]))) / length
		}
		if distance > cornerDistance {
			corner, cornerDistance = i, distance
		}
	}
	switch {
	case cornerDistance > splitDistance:
		segments = appendStraightRuns(segments, run[:corner])
		return appendStraightRuns(segments, run[corner+1:])
	case length < minSegmentLength:
		return segments
	}
	return append(segments, fitSegment(run, length))
}

// fitSegment fits a line by total least squares.
func fitSegment(run []plane.Point, length float64) segment {
	centroid := plane.Centroid(run)
	// The square of an offset, as a complex number, is (x² - y², 2xy). So the angle of the sum of the squares is
	// twice that of the principal axis.
	var sumOfSquares plane.Point
	for _, p := range run {
		offset := p.Minus(centroid)
		sumOfSquares = sumOfSquares.Plus(offset.Rotated(offset))
	}
	return segment{centroid: centroid, direction: sumOfSquares.Angle() / 2, length: length}
}

// dominantDirection is the direction, modulo a quarter turn, that the greatest length of segments runs along or across.
func dominantDirection(segments []segment) (direction float64) {
	const tolerance = 3 * plane.Degree
	greatestLength := 0.0
	for _, candidate := range segments {
		var alignedLength, weightedAngles, weights float64
		for _, s := range segments {
			angle := math.Remainder(s.direction-candidate.direction, math.Pi/2)
			if math.Abs(angle) < tolerance {
				// The variance of a fitted direction falls as the cube of the length.
				weight := s.length * s.length * s.length
				alignedLength += s.length
				weightedAngles += weight * angle
				weights += weight
			}
		}
		if alignedLength > greatestLength {
			greatestLength = alignedLength
			direction = candidate.direction + weightedAngles/weights
		}
	}
	return direction
}
