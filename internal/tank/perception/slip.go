package perception

import (
	"math"
	"slices"
	"time"

	"tankd/hal"
	"tankd/internal/tank/perception/locate"
	"tankd/internal/tank/plane"
)

// slipWatch finds tracks that run while the hull stands, against something that the lidar cannot see. It compares
// scans with the trail, which no fix corrects, so it works the same with an arena and without.
type slipWatch struct {
	recent []pastScan // oldest first
}

// pastScan is as from the middle of its sweep, so that what spinning tracks have smeared averages out.
type pastScan struct {
	at       time.Duration
	odometry hal.Pose
	points   []plane.Point
}

// add takes a scan's points, which are in the tank's frame as it ended.
func (w *slipWatch) add(scan hal.Scan, points []plane.Point, t *trail) {
	// A tank that creeps at less than about 1 cm/s is not judged.
	const longest = 1500 * time.Millisecond
	now := pastScan{at: (scan.Beams[0].At + scan.At) / 2, points: make([]plane.Point, len(points))}
	now.odometry = t.at(now.at)
	end := plane.FrameOf(plane.Between(now.odometry, t.at(scan.At)))
	for i, p := range points {
		now.points[i] = end.Out(p)
	}
	w.recent = slices.DeleteFunc(w.recent, func(past pastScan) bool { return now.at-past.at > longest })
	w.recent = append(w.recent, now)
}

// since compares the newest scan with the latest one after which the tracks have run far enough to tell. It returns
// that one's time if the hull has stood, and otherwise 0.
func (w *slipWatch) since(travelError hal.Metres) time.Duration {
	const (
		// Over fewer scans, a jerk or a cleat's slip would count.
		leastScans = 2
		// leastTravel is three times the slack in a gearbox and a track.
		leastTravel = 0.015
		// A tank turns about its centre of mass, which may be this far from its middle.
		offCentre = 0.05
	)
	newest := len(w.recent) - 1
	now := w.recent[newest]
	for i := newest - leastScans; i >= 0; i-- {
		past := w.recent[i]
		claimed := plane.Between(past.odometry, now.odometry)
		needed := leastTravel + float64(travelError) + offCentre*math.Abs(float64(claimed.Heading))
		if plane.Of(claimed).Length() < needed {
			continue
		}
		if reverses(w.recent[max(0, i-leastScans):], claimed) || !locate.Stood(past.points, now.points, claimed) {
			return 0
		}
		return past.at
	}
	return 0
}

// reverses reports whether the tracks have run against a move. On a smooth floor the hull then slides on for a
// moment, and may be back where it was when the tracks are not.
func reverses(scans []pastScan, move hal.Pose) bool {
	const jitter = 0.003
	for i := 1; i < len(scans); i++ {
		ahead := plane.Between(scans[i-1].odometry, scans[i].odometry).X
		if ahead*move.X < 0 && math.Abs(float64(ahead)) > jitter {
			return true
		}
	}
	return false
}
