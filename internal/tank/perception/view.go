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
	// Pose is the tank's as the scan ended, and Points the scan on the floor, without smear or the tank's own body.
	Pose    hal.Pose
	Points  []plane.Point
	Objects []objects.Object

	// slippingSince is a time since which the tracks have run and the hull has not moved, or else 0.
	slippingSince time.Duration
	fix           control.Fix
	placing       placing
	// odometry is Pose, and near the points close to it, in the frame of the trail.
	odometry hal.Pose
	near     []plane.Point
}

// job is a scan, with all that the loop knows that bears on it.
type job struct {
	scan    hal.Scan
	trail   trail
	placing placing
}

// viewer turns scans into views.
type viewer struct {
	Setup
	hull     hull
	arena    locate.Arena
	watchers []func(*View)

	locator  *locate.Locator
	tracker  objects.Tracker
	slip     slipWatch
	placing  placing
	odometry hal.Pose // that the locator has been moved to
}

func (w *viewer) enclosed() bool { return w.arena.Width > 0 }

func (w *viewer) look(j *job) *View {
	if w.locator == nil || j.placing != w.placing {
		w.locator, w.placing, w.odometry = locate.New(w.arena, j.placing.pose, w.TurnDoubt), j.placing, j.placing.odometry
		w.slip = slipWatch{}
	}
	sweep := w.unsmear(j.scan, &j.trail)
	v := &View{Scan: j.scan, placing: j.placing, odometry: j.trail.at(j.scan.At)}
	v.near = w.hull.near(sweep.Points, plane.FrameOf(v.odometry))
	if w.Encoders {
		w.slip.add(j.scan, sweep.Points, &j.trail)
		v.slippingSince = w.slip.since(w.TravelError)
	}

	w.locator.Move(plane.Between(w.odometry, v.odometry))
	w.odometry = v.odometry
	v.Fits = w.enclosed() && w.locator.See(sweep.Points)
	v.Pose, v.fix = w.locator.Pose, fixOf(w.locator.Estimate)

	sweep.Lay(plane.FrameOf(v.Pose))
	v.Points = sweep.Points
	if v.Fits {
		w.tracker.See(sweep, w.arena.Inside)
	}
	v.Objects = w.tracker.Objects(j.scan.At)
	for _, watch := range w.watchers {
		watch(v)
	}
	return v
}

func fixOf(e locate.Estimate) control.Fix {
	// No number of scans averages away a mount that was measured with a ruler and set by eye.
	const mounting, mountingAngle = 0.005, 0.5 * plane.Degree
	return control.Fix{
		Pose:               e.Pose,
		Uncertainty:        hal.Metres(2 * math.Hypot(math.Sqrt2*e.Doubt, mounting)),
		HeadingUncertainty: hal.Radians(2 * math.Hypot(e.HeadingDoubt, mountingAngle)),
	}
}
