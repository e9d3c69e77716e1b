package locate

import (
	"math"

	"tankd/hal"
	"tankd/internal/tank/plane"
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
	// The tank can be followed from where it should be, if that is known too well to take the front of a box for the
	// wall behind.
	const known, knownAngle = 0.025, 2.5 * plane.Degree
	var best match
	if l.Doubt < known && l.HeadingDoubt < knownAngle {
		best = l.fuse(points, l.Estimate, l.Pose)
	}
	pose, walls := l.arena.place(outlineOf(points, l.Pose.Heading))
	switch {
	case walls.all() == 0 || math.Abs(float64(pose.Heading-l.Pose.Heading)) > mostAskew:
	case l.admits(pose):
		if afresh := l.fuse(points, l.Estimate, pose); afresh.merit > best.merit {
			best = afresh
		}
	case walls.all() > 2 && !l.admits(l.corroborated(pose, walls)):
		// Dead reckoning rules this pose out. Either the tank has been carried, or the scan deceives.
		// A rough pose that settles where the tank already is, is no rival.
		if rival := l.settle(points, pose); rival.merit > best.merit && (best.merit == 0 || !best.admits(rival.Pose)) {
			return l.consider(rival.Estimate)
		}
	}
	if best.merit > 0 {
		l.Estimate, l.agreeing = best.Estimate, 0
	}
	return best.merit > 0
}

// corroborated is a pose, with dead reckoning's in place of any coordinate that rests on one wall. If that coordinate is
// all that has changed, then its wall is more likely a board or a sofa than the tank to have been carried so exactly.
func (l *Locator) corroborated(pose hal.Pose, walls witnesses) hal.Pose {
	if walls.x < 2 {
		pose.X = l.Pose.X
	}
	if walls.y < 2 {
		pose.Y = l.Pose.Y
	}
	return pose
}

// consider reports whether a rival has won.
func (l *Locator) consider(rival Estimate) bool {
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

// match is an estimate, and how well a scan bears it out, which is 0 if the scan does not fit.
type match struct {
	Estimate
	merit float64
}

// settle fits a scan alone, near a rough pose. Shallow clutter makes false fits a few centimetres from the true one,
// which later scans would be slow to leave, so it searches from all round.
func (l *Locator) settle(points []plane.Point, rough hal.Pose) match {
	best := l.fuse(points, placed(rough), rough)
	for _, by := range [...]hal.Pose{{X: onWall}, {X: -onWall}, {Y: onWall}, {Y: -onWall}, {Heading: plane.Degree}, {Heading: -plane.Degree}, {}} {
		if best.merit == 0 {
			break
		}
		start := plane.Of(best.Pose).Plus(plane.Of(by)).Facing(best.Pose.Heading + by.Heading)
		if m := l.fuse(points, placed(start), start); m.merit > best.merit {
			best = m
		}
	}
	return best
}

// fuse finds the likeliest pose given both an estimate and a scan, searching from a start. It is the update of an
// iterated Kalman filter.
func (l *Locator) fuse(points []plane.Point, e Estimate, start hal.Pose) match {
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
		return match{}
	}
	// Clutter can put many points in line, but only a wrong pose puts any beyond a wall.
	const belied = 5
	merit := -belied * float64(t.beyond)
	for _, s := range t.sums {
		merit += s.weight
	}
	return match{next, max(1, merit)}
}

// axisOf joins the sums of two opposite walls with a prior, from which the pose has strayed.
func axisOf(high, low sums, prior, strayed float64) sums {
	return sums{
		weight: high.weight + low.weight + prior, off: high.off - low.off + prior*strayed, arm: high.arm - low.arm,
		armArm: high.armArm + low.armArm, armOff: high.armOff + low.armOff,
	}
}
