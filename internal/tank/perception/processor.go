package perception

import (
	"math"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/tank/perception/locate"
	"tankd/internal/tank/perception/objects"
	"tankd/internal/tank/plane"
)

// View is what one scan showed.
type View struct {
	Scan hal.Scan
	// Fits says that the scan fits the arena. Otherwise Pose is by dead reckoning.
	Fits bool
	// Pose is the tank's as the scan ended.
	Pose hal.Pose
	// Points is the deskewed scan on the floor, without the tank's own body.
	Points  []plane.Point
	Objects []objects.Object

	// slippingSince is a time since which the tracks have run and the hull has not moved, or else 0.
	slippingSince time.Duration
	fix           control.Fix
	// placement is the one that Pose follows from.
	placement placement
	// odometry is Pose, and nearbyPoints the points close to it, in the odometry frame.
	odometry     hal.Pose
	nearbyPoints []plane.Point
}

// placement is the last time that the tank was told where it is.
type placement struct {
	at time.Duration
	// pose is on the floor, and odometry is the same pose in the odometry frame.
	pose, odometry hal.Pose
}

// scanInput is a scan, with a copy of all that the loop knows that bears on it.
type scanInput struct {
	scan      hal.Scan
	history   odometryHistory
	placement placement
}

// scanProcessor turns scans into views.
type scanProcessor struct {
	Setup
	footprint footprint
	arena     locate.Arena
	watchers  []func(*View)

	locator   *locate.Locator
	tracker   objects.Tracker
	slip      slipDetector
	placement placement
	// predictedTo is the odometry pose up to which the locator has been told of the tank's moves.
	predictedTo hal.Pose
}

func (p *scanProcessor) hasArena() bool { return p.arena.Width > 0 }

func (p *scanProcessor) process(in *scanInput) *View {
	if p.locator == nil || in.placement != p.placement {
		p.restartFrom(in.placement)
	}
	sweep := p.deskew(in.scan, &in.history)
	v := &View{Scan: in.scan, placement: in.placement, odometry: in.history.poseAt(in.scan.At)}
	v.nearbyPoints = p.footprint.nearbyPoints(sweep.Points, plane.FrameOf(v.odometry))
	if p.Encoders {
		p.slip.add(in.scan, sweep.Points, &in.history)
		v.slippingSince = p.slip.slippingSince(p.TravelError)
	}

	p.locator.Predict(plane.Relative(p.predictedTo, v.odometry))
	p.predictedTo = v.odometry
	if p.hasArena() {
		v.Fits = p.locator.Update(sweep.Points)
	}
	v.Pose = p.locator.Pose
	v.fix = fixOf(p.locator.Estimate)

	sweep.ToFloor(plane.FrameOf(v.Pose))
	v.Points = sweep.Points
	if v.Fits {
		p.tracker.Update(sweep, p.arena.WallClearance)
	}
	v.Objects = p.tracker.Objects(in.scan.At)
	for _, watch := range p.watchers {
		watch(v)
	}
	return v
}

// restartFrom forgets where the tank was before it was placed.
func (p *scanProcessor) restartFrom(placed placement) {
	p.placement = placed
	p.locator = locate.New(p.arena, placed.pose, p.TurnErrorShare)
	p.predictedTo = placed.odometry
	p.slip = slipDetector{}
}

// fixOf gives an estimate the uncertainties that the controller expects, which are two standard deviations.
func fixOf(e locate.Estimate) control.Fix {
	// No number of scans averages away the error of a mount that was measured with a ruler and set by eye.
	const mountPositionSigma, mountHeadingSigma = 0.005, 0.5 * plane.Degree
	radialSigma := math.Sqrt2 * e.PositionSigma // of both coordinates together
	return control.Fix{
		Pose:               e.Pose,
		Uncertainty:        hal.Metres(2 * math.Hypot(radialSigma, mountPositionSigma)),
		HeadingUncertainty: hal.Radians(2 * math.Hypot(e.HeadingSigma, mountHeadingSigma)),
	}
}
