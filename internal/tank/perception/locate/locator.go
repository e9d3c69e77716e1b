package locate

import (
	"math"

	"tankd/hal"
	"tankd/internal/tank/plane"
)

// Estimate is a pose with its uncertainty.
type Estimate struct {
	Pose hal.Pose
	// PositionSigma is the standard deviation of each coordinate, and HeadingSigma that of the heading.
	PositionSigma, HeadingSigma float64
}

// initialEstimate is for a pose that a person or a coarse match has given.
func initialEstimate(p hal.Pose) Estimate {
	return Estimate{Pose: p, PositionSigma: 0.02, HeadingSigma: 2 * plane.Degree}
}

// withinGate reports whether a pose is within three standard deviations, with a margin for a coarse pose's own error.
func (e Estimate) withinGate(p hal.Pose) bool {
	positionAgrees := plane.PositionOf(p).DistanceTo(plane.PositionOf(e.Pose)) < 3*e.PositionSigma+2*wallGate
	headingAgrees := math.Abs(float64(p.Heading-e.Pose.Heading)) < 3*e.HeadingSigma+2*plane.Degree
	return positionAgrees && headingAgrees
}

// predict moves the estimate by odometry, and adds the process noise. The errors of odometry are mostly systematic,
// so their standard deviations add, not their variances.
func (e *Estimate) predict(move hal.Pose, turnErrorShare float64) {
	const (
		// Without encoders or calibration, odometry is out by this share of the distance.
		distanceErrorShare = 0.1
		// Driving this far, in metres, adds as much heading error as turning by one radian.
		metresPerRadian = 0.2
		// Some uncertainty grows even at rest. Otherwise the estimate would never follow a small push.
		positionDrift, headingDrift = 0.0002, 0.005 * plane.Degree
	)
	distance := plane.PositionOf(move).Length()
	turn := math.Abs(float64(move.Heading))
	e.Pose = plane.Compose(e.Pose, move)
	e.HeadingSigma += headingDrift + turnErrorShare*(turn+distance/metresPerRadian)
	sidewaysErrorShare := min(1, e.HeadingSigma)
	e.PositionSigma += positionDrift + distance*(distanceErrorShare+sidewaysErrorShare)
}

// Locator tracks one tank's pose in one arena. Call Predict with each move, and Update with each scan.
type Locator struct {
	Estimate
	arena          Arena
	turnErrorShare float64

	// hypothesis is where recent scans put a tank that has been carried (the kidnapped robot problem), and
	// hypothesisScans is how many scans in a row have agreed on it.
	hypothesis      Estimate
	hypothesisScans int
}

// New returns a locator for a tank that is near a pose. Its odometry may be out by turnErrorShare of each turn.
func New(arena Arena, initial hal.Pose, turnErrorShare float64) *Locator {
	return &Locator{Estimate: initialEstimate(initial), arena: arena, turnErrorShare: turnErrorShare}
}

// Predict takes a move as odometry has it, in the tank's frame.
func (l *Locator) Predict(move hal.Pose) {
	l.predict(move, l.turnErrorShare)
	l.hypothesis.predict(move, l.turnErrorShare)
}

// Update takes a scan, and reports whether it has corrected the estimate. A scan that does not fit the arena leaves
// the estimate as it was.
func (l *Locator) Update(points []plane.Point) bool {
	// Nearer to 45 degrees than this, the predicted heading does not settle which wall is which.
	const maxHeadingError = 35 * plane.Degree

	best := l.matchFromPrediction(points)
	coarse, walls := l.arena.coarsePose(findCandidates(points, l.Pose.Heading))
	headingIsAmbiguous := math.Abs(float64(coarse.Heading-l.Pose.Heading)) > maxHeadingError
	switch {
	case walls.total() == 0 || headingIsAmbiguous:
		// The coarse pose is of no use.
	case l.withinGate(coarse):
		if match := l.arena.matchScan(points, l.Estimate, coarse); match.score > best.score {
			best = match
		}
	case l.suggestsCarried(coarse, walls):
		elsewhere := l.arena.matchWithRestarts(points, coarse)
		convergedOnBest := best.fits() && best.withinGate(elsewhere.Pose)
		if elsewhere.score > best.score && !convergedOnBest {
			return l.relocalise(elsewhere.Estimate)
		}
	}
	if !best.fits() {
		return false
	}
	l.accept(best.Estimate)
	return true
}

// matchFromPrediction matches a scan from the predicted pose. It gives no match if the prediction is so uncertain that
// the front of a box could be taken for the wall behind it.
func (l *Locator) matchFromPrediction(points []plane.Point) scanMatch {
	const maxPositionSigma, maxHeadingSigma = 0.025, 2.5 * plane.Degree
	if l.PositionSigma < maxPositionSigma && l.HeadingSigma < maxHeadingSigma {
		return l.arena.matchScan(points, l.Estimate, l.Pose)
	}
	return scanMatch{}
}

// suggestsCarried reports whether a coarse pose is good evidence that the tank is not where odometry says.
//
// A coordinate that rests on one wall is left out. If only that coordinate has changed, then its wall is probably a
// board or a sofa: nobody carries a tank so exactly along one axis.
func (l *Locator) suggestsCarried(coarse hal.Pose, walls wallCount) bool {
	if walls.x < 2 {
		coarse.X = l.Pose.X
	}
	if walls.y < 2 {
		coarse.Y = l.Pose.Y
	}
	return walls.total() > 2 && !l.withinGate(coarse)
}

// relocalise counts a scan that puts the tank somewhere that it did not drive to. One scan may mislead, so the
// estimate moves there only when several in a row agree. It reports whether the estimate has moved.
func (l *Locator) relocalise(elsewhere Estimate) bool {
	const scansToConfirm = 3
	if !l.hypothesis.withinGate(elsewhere.Pose) {
		l.hypothesisScans = 0
	}
	l.hypothesis = elsewhere
	l.hypothesisScans++
	if l.hypothesisScans < scansToConfirm {
		return false
	}
	l.accept(elsewhere)
	return true
}

func (l *Locator) accept(e Estimate) {
	l.Estimate = e
	l.hypothesisScans = 0
}
