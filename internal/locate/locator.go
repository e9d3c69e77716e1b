package locate

import (
	"math"

	"tankd/hal"
	"tankd/internal/plane"
)

const (
	// Dead reckoning may be this share of the distance out: without encoders or calibration, it is.
	distanceDoubt = 0.1
	// A scan's errors are not independent, since walls bow and ranges are biased. So a point counts as this poor.
	pointDoubt = 0.03
	// So many scans in a row must agree before the tank is believed to be somewhere that it did not drive to.
	confirmations = 3
	// Nearer to 45 degrees than this, a hint does not settle which wall is which.
	mostAskew = 35 * plane.Degree
)

// Estimate is a pose, with the standard deviations of each coordinate and of the heading.
type Estimate struct {
	Pose                hal.Pose
	Doubt, HeadingDoubt float64
}

// admits reports whether a pose is within what the estimate allows for.
func (e Estimate) admits(p hal.Pose) bool {
	return plane.Of(p).To(plane.Of(e.Pose)) < 3*e.Doubt+2*onWall &&
		math.Abs(float64(p.Heading-e.Pose.Heading)) < 3*e.HeadingDoubt+2*plane.Degree
}

// Locator follows one tank in one arena. Tell it of each move, and show it each scan.
type Locator struct {
	Estimate
	arena     Arena
	turnDoubt float64

	// rival is where the last few scans, agreeing, put the tank instead.
	rival    Estimate
	agreeing int
}

// New returns a locator for a tank at about a pose. Its dead reckoning may be out by turnDoubt of each turn.
func New(arena Arena, about hal.Pose, turnDoubt float64) *Locator {
	return &Locator{Estimate: placed(about), arena: arena, turnDoubt: turnDoubt}
}

func placed(p hal.Pose) Estimate { return Estimate{p, 0.02, 2 * plane.Degree} }

// Move takes a move as dead reckoning has it, from the tank's point of view.
func (l *Locator) Move(by hal.Pose) {
	// The errors of dead reckoning are mostly constant ones, so their deviations add, not their variances.
	// Some doubt grows even at rest, or a nudge would never be followed.
	const creep, creepAngle, veer = 0.0002, 0.005 * plane.Degree, 0.2
	distance, turn := plane.Of(by).Length(), math.Abs(float64(by.Heading))
	for _, e := range [...]*Estimate{&l.Estimate, &l.rival} {
		e.Pose = plane.After(e.Pose, by)
		e.HeadingDoubt += creepAngle + l.turnDoubt*(turn+distance/veer)
		e.Doubt += creep + distance*(distanceDoubt+min(1, e.HeadingDoubt))
	}
}

// See takes a scan, and reports whether it fits the arena. One that does not leaves the estimate as it was.
func (l *Locator) See(points []plane.Point) bool {
	pose, witnesses := l.arena.place(outlineOf(points, l.Pose.Heading))
	if math.Abs(float64(pose.Heading-l.Pose.Heading)) > mostAskew {
		witnesses = 0
	}
	switch {
	case witnesses > 0 && l.admits(pose):
		l.agreeing = 0
		return l.fuse(points, &l.Estimate, pose)
	case witnesses > 2:
		return l.consider(points, pose)
	}
	// Too little is in view to place the tank afresh. It can still be followed, if it is known too well to take the
	// front of a box for the wall behind.
	const known, knownAngle = 0.025, 2.5 * plane.Degree
	return l.Doubt < known && l.HeadingDoubt < knownAngle && l.fuse(points, &l.Estimate, l.Pose)
}

// consider weighs a pose that dead reckoning rules out. Either the tank has been carried, or the scan deceives.
func (l *Locator) consider(points []plane.Point, pose hal.Pose) bool {
	rival := placed(pose)
	if !l.fuse(points, &rival, pose) {
		return l.fuse(points, &l.Estimate, l.Pose)
	}
	if !l.rival.admits(rival.Pose) {
		l.agreeing = 0
	}
	l.rival = rival
	if l.agreeing++; l.agreeing < confirmations {
		return false
	}
	l.Estimate, l.agreeing = rival, 0
	return true
}

// fuse makes e the likeliest pose given both itself and the scan, searching from a start, unless the scan does not
// fit there. It is the update of an iterated Kalman filter.
func (l *Locator) fuse(points []plane.Point, e *Estimate, start hal.Pose) bool {
	prior, priorTurn := pointDoubt*pointDoubt/(e.Doubt*e.Doubt), pointDoubt*pointDoubt/(e.HeadingDoubt*e.HeadingDoubt)
	next := Estimate{Pose: start}
	var t tally
	for _, gate := range [...]float64{1.5 * onWall, onWall, onWall} {
		walls := l.arena.from(next.Pose)
		t = walls.tally(points, gate)
		// X and Y are coupled only through the heading, so the normal equations solve by elimination.
		x := axisOf(t.sums[east], t.sums[west], prior, float64(next.Pose.X-e.Pose.X))
		y := axisOf(t.sums[north], t.sums[south], prior, float64(next.Pose.Y-e.Pose.Y))
		stiffness := priorTurn + x.armArm + y.armArm - x.arm*x.arm/x.weight - y.arm*y.arm/y.weight
		pull := priorTurn*float64(next.Pose.Heading-e.Pose.Heading) + x.armOff + y.armOff - x.arm*x.off/x.weight - y.arm*y.off/y.weight
		turn := -pull / stiffness
		next.Pose.X -= hal.Metres((x.off + x.arm*turn) / x.weight)
		next.Pose.Y -= hal.Metres((y.off + y.arm*turn) / y.weight)
		next.Pose.Heading += hal.Radians(turn)
		next.Doubt, next.HeadingDoubt = pointDoubt/math.Sqrt(min(x.weight, y.weight)), pointDoubt/math.Sqrt(stiffness)
	}
	if !t.fits(len(points)) {
		return false
	}
	*e = next
	return true
}

// axisOf joins the sums of two opposite walls with a prior, from which the pose has strayed.
func axisOf(high, low sums, prior, strayed float64) sums {
	return sums{
		weight: high.weight + low.weight + prior, off: high.off - low.off + prior*strayed, arm: high.arm - low.arm,
		armArm: high.armArm + low.armArm, armOff: high.armOff + low.armOff,
	}
}
