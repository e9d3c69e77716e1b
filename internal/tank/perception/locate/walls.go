package locate

import (
	"tankd/hal"
	"tankd/internal/tank/plane"
)

// Walls is four walls at right angles, as seen from the tank.
type Walls struct {
	// Heading is the tank's, from the normal of the first wall.
	Heading float64
	// Distance is to each wall, anticlockwise, and infinite for one that is not seen.
	Distance [sides]float64
	// VisibleLength is how much of each wall is in view.
	VisibleLength [sides]float64
}

// FindWalls finds the walls in one scan, knowing nothing of their size. They look alike every quarter turn, so it
// takes the heading that is nearest to a hint.
func FindWalls(points []plane.Point, headingHint hal.Radians) Walls {
	return fitWalls(points, findCandidates(points, headingHint), minWallShare)
}

// fitWalls takes, for each side, the furthest candidate that is at least some share as long as the longest. Then it
// fits those four lines to the points.
func fitWalls(points []plane.Point, candidates wallCandidates, minShare float64) Walls {
	w := Walls{Heading: candidates.heading}
	for side, lines := range candidates.lines {
		wall := furthestLine(lines, minShare)
		w.Distance[side] = wall.distance
		w.VisibleLength[side] = wall.visibleLength
	}
	w.refine(points, coarseWallGate)
	w.refine(points, wallGate)
	return w
}

// refine is one Gauss-Newton step for the heading and the four distances.
//
// The distances are coupled only through the heading. So it eliminates them from the normal equations (the Schur
// complement), solves for the heading, and substitutes back.
func (w *Walls) refine(points []plane.Point, gate float64) {
	const singular = 1e-6
	a := w.associate(points, gate)
	var headingInformation, headingGradient float64
	for _, s := range a.sums {
		if s.weight > 0 {
			headingInformation += s.jacobianSquared - s.jacobian*s.jacobian/s.weight
			headingGradient += s.jacobianResidual - s.jacobian*s.residual/s.weight
		}
	}
	if headingInformation < singular {
		return
	}
	headingStep := -headingGradient / headingInformation
	w.Heading += headingStep
	for side, s := range a.sums {
		if s.weight > 0 {
			w.Distance[side] += s.meanResidualAfter(headingStep)
		}
	}
}
