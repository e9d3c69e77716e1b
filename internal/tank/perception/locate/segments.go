package locate

import (
	"math"

	"tankd/internal/tank/plane"
)

const (
	// Points that stray further than this from a chord are round a corner: it is three times a lidar's scatter.
	bend = 0.045
	// Fewer points, or a shorter run of them, say too little about its direction.
	leastPoints, leastLength = 5, 0.15
)

// segment is a straight run of points.
type segment struct {
	middle            plane.Point
	direction, length float64
}

// segments finds the straight runs among points that are in the order of their beams.
func segments(points []plane.Point) (found []segment) {
	start := 0
	for i := 1; i <= len(points); i++ {
		if i == len(points) || apartInScan(points[i-1], points[i]) {
			found, start = split(found, points[start:i]), i
		}
	}
	return found
}

// apartInScan reports whether neighbouring points are of different things. Beams land further apart with distance, and
// more so on a slanting wall.
func apartInScan(p, next plane.Point) bool { return next.To(p) > 0.05+0.06*next.Length() }

// split cuts a run at the point furthest from its chord, until every piece is straight.
func split(found []segment, run []plane.Point) []segment {
	if len(run) < leastPoints {
		return found
	}
	chord := run[len(run)-1].Minus(run[0])
	length, corner, furthest := chord.Length(), 0, 0.0
	for i, p := range run {
		off := p.To(run[0]) // a run that goes all the way round has no chord to speak of
		if length > bend {
			off = math.Abs(chord.Cross(p.Minus(run[0]))) / length
		}
		if off > furthest {
			corner, furthest = i, off
		}
	}
	switch {
	case furthest > bend:
		return split(split(found, run[:corner]), run[corner+1:])
	case length < leastLength:
		return found
	}
	return append(found, fitSegment(run, length))
}

// fitSegment is by total least squares.
func fitSegment(run []plane.Point, length float64) segment {
	var middle plane.Point
	for _, p := range run {
		middle = middle.Plus(p)
	}
	middle = middle.Times(1 / float64(len(run)))
	var doubled plane.Point
	for _, p := range run {
		p = p.Minus(middle)
		doubled = doubled.Plus(p.Turned(p))
	}
	return segment{middle, doubled.Angle() / 2, length}
}

// squareTo is the direction, within a quarter turn, that the most wall runs along or across.
func squareTo(found []segment) (direction float64) {
	most := 0.0
	for _, candidate := range found {
		var length, sum, weights float64
		for _, s := range found {
			if off := math.Remainder(s.direction-candidate.direction, math.Pi/2); math.Abs(off) < 3*plane.Degree {
				// The variance of a fitted direction falls as the cube of the length.
				weight := s.length * s.length * s.length
				length, sum, weights = length+s.length, sum+weight*off, weights+weight
			}
		}
		if length > most {
			most, direction = length, candidate.direction+sum/weights
		}
	}
	return direction
}
