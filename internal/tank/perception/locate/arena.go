package locate

import (
	"errors"
	"math"
	"slices"

	"tankd/hal"
	"tankd/internal/tank/plane"
)

// Arena is the size of a walled rectangle, in metres.
type Arena struct{ Width, Height float64 }

// ErrNoArena says that scans do not show a walled rectangle.
var ErrNoArena = errors.New("the lidar does not see four straight walls at right angles")

// Measure finds the arena's size from several scans. The hint of the tank's heading says which way is its width.
func Measure(scans [][]plane.Point, hint hal.Radians) (Arena, error) {
	var widths, heights []float64
	for _, points := range scans {
		if a, found := measure(points, hint); found {
			widths, heights = append(widths, a.Width), append(heights, a.Height)
		}
	}
	if 3*len(widths) <= len(scans) {
		return Arena{}, ErrNoArena
	}
	slices.Sort(widths)
	slices.Sort(heights)
	return Arena{widths[len(widths)/2], heights[len(heights)/2]}, nil
}

func measure(points []plane.Point, hint hal.Radians) (Arena, bool) {
	// A line shorter than this share of its side may as well be a chair.
	const leastSeen = 0.08
	w := FindWalls(points, hint)
	// From beside a wall, more may be seen of the clutter than of the wall. Then a shorter line lies just behind.
	const glimpse, clutterDepth = 0.2, 0.3
	outer := outlineOf(points, hint).walls(points, glimpse)
	for side := range sides {
		if outer.Distance[side] < w.Distance[side]+clutterDepth {
			w.Distance[side], w.Seen[side] = outer.Distance[side], outer.Seen[side]
		}
	}
	w.refine(points, onWall)
	a := Arena{w.Distance[east] + w.Distance[west], w.Distance[north] + w.Distance[south]}
	return a, min(w.Seen[east], w.Seen[west]) > leastSeen*a.Height && min(w.Seen[north], w.Seen[south]) > leastSeen*a.Width &&
		w.tally(points, onWall).fits(len(points))
}

// Inside is how far a point is from the nearest wall, which is negative outside.
func (a Arena) Inside(p plane.Point) float64 { return min(p.X, a.Width-p.X, p.Y, a.Height-p.Y) }

// from is the walls as they would look from a pose.
func (a Arena) from(p hal.Pose) Walls {
	x, y := float64(p.X), float64(p.Y)
	return Walls{Heading: float64(p.Heading), Distance: [sides]float64{a.Width - x, a.Height - y, x, y}}
}

// witnesses counts the walls that give each coordinate of a pose.
type witnesses struct{ x, y int }

func (w witnesses) all() int { return w.x + w.y }

// place is where an outline puts the tank, and which walls say so. None do if they leave it open, or are not
// this arena's.
func (a Arena) place(o outline) (hal.Pose, witnesses) {
	x, acrossX := between(o.lines[west], o.lines[east], a.Width, a.Height)
	y, acrossY := between(o.lines[south], o.lines[north], a.Height, a.Width)
	if acrossX == 0 || acrossY == 0 {
		return hal.Pose{}, witnesses{}
	}
	return plane.Point{X: x, Y: y}.Facing(hal.Radians(o.heading)), witnesses{acrossX, acrossY}
}

// between places the tank between two opposite walls, which are a distance apart and have a length.
func between(lows, highs []line, apart, length float64) (at float64, walls int) {
	// Nothing in the arena is as far apart as its walls, so two lines that are need not be long.
	most := 0.0
	for _, low := range lows {
		for _, high := range highs {
			if seen := low.seen + high.seen; seen > most && math.Abs(low.distance+high.distance-apart) < onWall+0.005*apart {
				at, most = (low.distance*low.seen+(apart-high.distance)*high.seen)/seen, seen
			}
		}
	}
	// One wall alone is believed if it is too long for furniture, and nothing as long stands across from it.
	const tooLong = 0.35
	low, high := furthest(lows, long), furthest(highs, long)
	longLow, longHigh := low.seen > tooLong*length, high.seen > tooLong*length
	switch {
	case most > 0:
		return at, 2
	case longLow && !longHigh && low.distance < apart:
		return low.distance, 1
	case longHigh && !longLow && high.distance < apart:
		return apart - high.distance, 1
	}
	return 0, 0
}

// fits reports whether a scan of so many points pins the tank both ways, and is not belied by what lies beyond the walls.
func (t tally) fits(points int) bool {
	const leastEachWay, leastOn, mostBeyond = 10, 0.15, 0.15
	acrossX, acrossY := t.on[east]+t.on[west], t.on[north]+t.on[south]
	return min(acrossX, acrossY) >= leastEachWay && float64(acrossX+acrossY) >= leastOn*float64(points) &&
		float64(t.beyond) <= mostBeyond*float64(acrossX+acrossY)
}
