package locate

import (
	"math"

	"tankd/internal/tank/plane"
)

// wallNormals point out of the arena.
var wallNormals = [sides]plane.Point{east: {X: 1}, north: {Y: 1}, west: {X: -1}, south: {Y: -1}}

// residualSums are the terms of the normal equations, summed over the points on one wall.
//
// A point has a weight w and a residual r, which is how far beyond the wall it lies. Its Jacobian J is how much r
// grows for each radian that is added to the heading.
type residualSums struct {
	weight           float64 // Σ w
	residual         float64 // Σ w r
	jacobian         float64 // Σ w J
	jacobianSquared  float64 // Σ w J²
	jacobianResidual float64 // Σ w J r
}

func (s *residualSums) add(weight, residual, jacobian float64) {
	s.weight += weight
	s.residual += weight * residual
	s.jacobian += weight * jacobian
	s.jacobianSquared += weight * jacobian * jacobian
	s.jacobianResidual += weight * jacobian * residual
}

// meanResidualAfter is the weighted mean of the residuals, to first order, once the heading has changed by a step.
func (s *residualSums) meanResidualAfter(headingStep float64) float64 {
	return (s.residual + s.jacobian*headingStep) / s.weight
}

// association is the result of giving each point of a scan to a wall.
type association struct {
	sums    [sides]residualSums
	inliers [sides]int
	// beyondWalls counts the points that the lidar could have seen only through a wall.
	beyondWalls int
}

// associate gives each point to its nearest wall, if the residual is within a gate.
func (w *Walls) associate(points []plane.Point, gate float64) (a association) {
	heading := plane.UnitVector(w.Heading)
	for _, p := range points {
		p = p.Rotated(heading)
		side, residual := w.nearestWall(p)
		if residual > gate+wallGate {
			a.beyondWalls++
		}
		if math.Abs(residual) >= gate {
			continue
		}
		a.sums[side].add(tukeyWeight(residual, gate), residual, p.Cross(wallNormals[side]))
		a.inliers[side]++
	}
	return a
}

// nearestWall takes a point that is measured from the tank along the arena's axes. Inside the arena every residual
// is negative, so the nearest wall has the greatest.
func (w *Walls) nearestWall(p plane.Point) (side int, residual float64) {
	residual = math.Inf(-1)
	for candidate, alongNormal := range [sides]float64{p.X, p.Y, -p.X, -p.Y} {
		if beyond := alongNormal - w.Distance[candidate]; beyond > residual {
			side, residual = candidate, beyond
		}
	}
	return side, residual
}

// tukeyWeight is Tukey's biweight. It fades to nothing at the gate, so a thing that leans on a wall hardly moves the
// fit.
func tukeyWeight(residual, gate float64) float64 {
	root := 1 - residual*residual/(gate*gate)
	return root * root
}

// fits reports whether the walls explain a scan of so many points.
func (a association) fits(points int) bool {
	const minInliersPerAxis, minInlierShare, maxBeyondPerInlier = 10, 0.15, 0.15
	inliersX := a.inliers[east] + a.inliers[west]
	inliersY := a.inliers[north] + a.inliers[south]
	inliers := float64(inliersX + inliersY)

	constrainsBothAxes := min(inliersX, inliersY) >= minInliersPerAxis
	enoughInliers := inliers >= minInlierShare*float64(points)
	fewBeyondWalls := float64(a.beyondWalls) <= maxBeyondPerInlier*inliers
	return constrainsBothAxes && enoughInliers && fewBeyondWalls
}
