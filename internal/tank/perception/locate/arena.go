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

// Measure finds the arena's size as the median of several scans, of which more than a third must show it. The hint of
// the tank's heading says which way is the width.
func Measure(scans [][]plane.Point, headingHint hal.Radians) (Arena, error) {
	var widths, heights []float64
	for _, points := range scans {
		if a, ok := measureScan(points, headingHint); ok {
			widths = append(widths, a.Width)
			heights = append(heights, a.Height)
		}
	}
	if 3*len(widths) <= len(scans) {
		return Arena{}, ErrNoArena
	}
	slices.Sort(widths)
	slices.Sort(heights)
	return Arena{Width: widths[len(widths)/2], Height: heights[len(heights)/2]}, nil
}

func measureScan(points []plane.Point, headingHint hal.Radians) (Arena, bool) {
	const (
		// From beside a wall, more may be seen of the clutter than of the wall. Then the wall is a line of at least
		// this share of the clutter's length, at most this far behind it.
		minShareBehindClutter, clutterDepth = 0.2, 0.3
		// A line that is shorter than this share of its side could be a chair.
		minVisibleShare = 0.08
	)
	candidates := findCandidates(points, headingHint)
	w := fitWalls(points, candidates, minWallShare)
	outer := fitWalls(points, candidates, minShareBehindClutter)
	for side := range sides {
		if outer.Distance[side] < w.Distance[side]+clutterDepth {
			w.Distance[side] = outer.Distance[side]
			w.VisibleLength[side] = outer.VisibleLength[side]
		}
	}
	w.refine(points, wallGate)

	a := Arena{Width: w.Distance[east] + w.Distance[west], Height: w.Distance[north] + w.Distance[south]}
	seesEastAndWest := min(w.VisibleLength[east], w.VisibleLength[west]) > minVisibleShare*a.Height
	seesNorthAndSouth := min(w.VisibleLength[north], w.VisibleLength[south]) > minVisibleShare*a.Width
	return a, seesEastAndWest && seesNorthAndSouth && w.associate(points, wallGate).fits(len(points))
}

// WallClearance is how far a point is from the nearest wall. It is negative outside the arena.
func (a Arena) WallClearance(p plane.Point) float64 { return min(p.X, a.Width-p.X, p.Y, a.Height-p.Y) }

// wallsFrom is the measurement model: the walls as they would look from a pose.
func (a Arena) wallsFrom(p hal.Pose) Walls {
	x, y := float64(p.X), float64(p.Y)
	return Walls{
		Heading:  float64(p.Heading),
		Distance: [sides]float64{east: a.Width - x, north: a.Height - y, west: x, south: y},
	}
}

// wallCount is how many walls give each coordinate of a pose: 0, 1 or 2.
type wallCount struct{ x, y int }

func (c wallCount) total() int { return c.x + c.y }

// coarsePose is where the wall candidates alone put the tank, and how many walls say so. The count is zero if they
// leave a coordinate unknown, or are not this arena's walls.
func (a Arena) coarsePose(c wallCandidates) (hal.Pose, wallCount) {
	x, wallsX := coordinateBetween(c.lines[west], c.lines[east], a.Width, a.Height)
	y, wallsY := coordinateBetween(c.lines[south], c.lines[north], a.Height, a.Width)
	if wallsX == 0 || wallsY == 0 {
		return hal.Pose{}, wallCount{}
	}
	return plane.Point{X: x, Y: y}.WithHeading(hal.Radians(c.heading)), wallCount{x: wallsX, y: wallsY}
}

// coordinateBetween places the tank between two opposite walls, from the candidates for the wall at 0 (lows) and for
// the wall at separation (highs). It also returns how many walls it used.
func coordinateBetween(lows, highs []line, separation, wallLength float64) (coordinate float64, walls int) {
	if coordinate, ok := coordinateFromPair(lows, highs, separation); ok {
		return coordinate, 2
	}
	// One wall alone is believed if it is too long for furniture, and nothing as long stands across from it.
	const maxFurnitureShare = 0.35
	low, high := furthestLine(lows, minWallShare), furthestLine(highs, minWallShare)
	lowIsLong := low.visibleLength > maxFurnitureShare*wallLength
	highIsLong := high.visibleLength > maxFurnitureShare*wallLength
	switch {
	case lowIsLong == highIsLong:
		return 0, 0
	case lowIsLong && low.distance < separation:
		return low.distance, 1
	case highIsLong && high.distance < separation:
		return separation - high.distance, 1
	}
	return 0, 0
}

// coordinateFromPair uses the longest pair of lines that are as far apart as the walls. Nothing else in the arena is
// so far apart, so the lines need not be long.
func coordinateFromPair(lows, highs []line, separation float64) (coordinate float64, ok bool) {
	const rangeScaleError = 0.005
	tolerance := wallGate + rangeScaleError*separation
	greatestLength := 0.0
	for _, low := range lows {
		for _, high := range highs {
			length := low.visibleLength + high.visibleLength
			spansArena := math.Abs(low.distance+high.distance-separation) < tolerance
			if spansArena && length > greatestLength {
				greatestLength = length
				// Each line gives the coordinate, and they are weighted by their lengths.
				fromLow, fromHigh := low.distance, separation-high.distance
				coordinate = (fromLow*low.visibleLength + fromHigh*high.visibleLength) / length
			}
		}
	}
	return coordinate, greatestLength > 0
}
