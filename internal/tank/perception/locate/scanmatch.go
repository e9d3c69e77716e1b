package locate

import (
	"math"

	"tankd/hal"
	"tankd/internal/tank/plane"
)

// pointSigma is the noise that each point is taken to have. It is more than a lidar's, because a scan's errors are not
// independent: walls bow, and ranges are biased.
const pointSigma = 0.03

// scanMatch is an estimate, and how well a scan supports it.
type scanMatch struct {
	Estimate
	// score is 0 if the scan does not fit, and otherwise at least 1.
	score float64
}

func (m scanMatch) fits() bool { return m.score > 0 }

// matchScan finds the likeliest pose given both a prior and a scan, searching from an initial guess. It is the update
// of an iterated Kalman filter: each iteration associates the points anew, and takes one Gauss-Newton step.
func (a Arena) matchScan(points []plane.Point, prior Estimate, guess hal.Pose) scanMatch {
	posterior := Estimate{Pose: guess}
	var last association
	for _, gate := range [...]float64{coarseWallGate, wallGate, wallGate} {
		walls := a.wallsFrom(posterior.Pose)
		last = walls.associate(points, gate)
		posterior = gaussNewtonStep(posterior.Pose, prior, &last.sums)
	}
	if !last.fits(len(points)) {
		return scanMatch{}
	}
	// Clutter can put many points in line, but only a wrong pose puts any beyond a wall.
	const beyondWallPenalty = 5
	score := -beyondWallPenalty * float64(last.beyondWalls)
	for _, s := range last.sums {
		score += s.weight
	}
	return scanMatch{Estimate: posterior, score: max(1, score)}
}

// gaussNewtonStep improves a pose, given the sums of the residuals at that pose.
func gaussNewtonStep(pose hal.Pose, prior Estimate, sums *[sides]residualSums) Estimate {
	// 1. Weigh the prior. Weights are inverse variances, scaled so that a point which lies on its wall has 1.
	positionWeight := pointSigma * pointSigma / (prior.PositionSigma * prior.PositionSigma)
	headingWeight := pointSigma * pointSigma / (prior.HeadingSigma * prior.HeadingSigma)

	// 2. Form the normal equations of each axis.
	x := axisSums(sums[east], sums[west], positionWeight, float64(pose.X-prior.Pose.X))
	y := axisSums(sums[north], sums[south], positionWeight, float64(pose.Y-prior.Pose.Y))
	headingResidual := float64(pose.Heading - prior.Pose.Heading)
	information := headingWeight + x.jacobianSquared + y.jacobianSquared
	gradient := headingWeight*headingResidual + x.jacobianResidual + y.jacobianResidual

	// 3. X and Y are coupled only through the heading, so eliminate them (the Schur complement) and solve for it.
	information = information - x.jacobian*x.jacobian/x.weight - y.jacobian*y.jacobian/y.weight
	gradient = gradient - x.jacobian*x.residual/x.weight - y.jacobian*y.residual/y.weight
	headingStep := -gradient / information

	// 4. Substitute back for X and Y.
	pose.X -= hal.Metres(x.meanResidualAfter(headingStep))
	pose.Y -= hal.Metres(y.meanResidualAfter(headingStep))
	pose.Heading += hal.Radians(headingStep)

	// 5. A variance is the inverse of the information. The position takes that of its weaker axis.
	return Estimate{
		Pose:          pose,
		PositionSigma: pointSigma / math.Sqrt(min(x.weight, y.weight)),
		HeadingSigma:  pointSigma / math.Sqrt(information),
	}
}

// axisSums joins the sums of two opposite walls with the prior of their axis. A move along the axis raises the
// residuals of the high wall and lowers those of the low wall, so the terms that are odd in it change sign.
func axisSums(high, low residualSums, priorWeight, priorResidual float64) residualSums {
	return residualSums{
		weight:           high.weight + low.weight + priorWeight,
		residual:         high.residual - low.residual + priorWeight*priorResidual,
		jacobian:         high.jacobian - low.jacobian,
		jacobianSquared:  high.jacobianSquared + low.jacobianSquared,
		jacobianResidual: high.jacobianResidual + low.jacobianResidual,
	}
}

// matchWithRestarts matches a scan near a coarse pose, without odometry. Shallow clutter makes local minima a few
// centimetres from the true pose, which later scans would be slow to leave. So it starts again on each side.
func (a Arena) matchWithRestarts(points []plane.Point, coarse hal.Pose) scanMatch {
	offsets := [...]hal.Pose{
		{X: wallGate}, {X: -wallGate},
		{Y: wallGate}, {Y: -wallGate},
		{Heading: plane.Degree}, {Heading: -plane.Degree},
		{}, // last, from the best pose itself
	}
	best := a.matchScan(points, initialEstimate(coarse), coarse)
	if !best.fits() {
		return best
	}
	for _, offset := range offsets {
		guess := plane.PositionOf(
			best.Pose,
		).Plus(
			plane.PositionOf(offset),
		).WithHeading(
			best.Pose.Heading + offset.Heading,
		)
		if match := a.matchScan(points, initialEstimate(guess), guess); match.score > best.score {
			best = match
		}
	}
	return best
}
