// Package locate finds a tank in a walled rectangle from lidar scans. It has no clock and no goroutine.
//
// A scan comes as points in the tank's own frame, in the order of their beams, with the smear taken out. The floor's
// origin is a corner of the rectangle, which lies along its positive axes.
package locate

import (
	"cmp"
	"math"
	"slices"

	"tankd/hal"
	"tankd/internal/tank/plane"
)

// The sides of the arena are numbered anticlockwise from the one that the X axis runs into.
const (
	east = iota
	north
	west
	south
	sides
)

var normals = [sides]plane.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}

// onWall is how far from a wall a point may be and still be of it.
const onWall = 0.035

// long is the share of the longest line on a side that another must reach to be taken for the wall. Clutter stands in
// front of a wall, while a short line behind it is an alcove, or is seen through a gap.
const long = 0.8

// Walls is four walls at right angles, as seen from the tank.
type Walls struct {
	// Heading is the tank's, from the normal of the first wall.
	Heading float64
	// Distance is to each wall, anticlockwise, and infinite for one that is not seen.
	Distance [sides]float64
	// Seen is how much of each wall's length is in view.
	Seen [sides]float64
}

// FindWalls finds the walls in one scan, knowing nothing of their size. They look alike every quarter turn, so it
// takes the heading that is nearest to a hint.
func FindWalls(points []plane.Point, hint hal.Radians) Walls {
	return outlineOf(points, hint).walls(points, long)
}

// walls takes, for each side, the furthest line that is at least some share as long as the longest.
func (o outline) walls(points []plane.Point, share float64) Walls {
	w := Walls{Heading: o.heading}
	for side, lines := range o.lines {
		wall := furthest(lines, share)
		w.Distance[side], w.Seen[side] = wall.distance, wall.seen
	}
	for _, gate := range [...]float64{1.5 * onWall, onWall} {
		w.refine(points, gate)
	}
	return w
}

// outline is every line in a scan that could be a wall, by the side that it would be.
type outline struct {
	heading float64
	lines   [sides][]line
}

// line faces the tank from a distance, and a length of it is seen, in one piece or several.
type line struct{ distance, seen float64 }

func outlineOf(points []plane.Point, hint hal.Radians) outline {
	found := segments(points)
	o := outline{heading: float64(hint) + math.Remainder(-squareTo(found)-float64(hint), math.Pi/2)}
	for side := range sides {
		o.lines[side] = facing(found, float64(side)*math.Pi/2-o.heading)
	}
	return o
}

func facing(found []segment, direction float64) (lines []line) {
	var pieces []line
	normal := plane.Toward(direction)
	for _, s := range found {
		askew := math.Abs(math.Remainder(s.direction-direction-math.Pi/2, math.Pi))
		if d := s.middle.Dot(normal); d > 0 && askew < 3*plane.Degree+0.03/s.length {
			pieces = append(pieces, line{d, s.length})
		}
	}
	for _, piece := range pieces {
		var sum, seen float64
		for _, other := range pieces {
			if math.Abs(other.distance-piece.distance) < onWall {
				sum, seen = sum+other.distance*other.seen, seen+other.seen
			}
		}
		lines = append(lines, line{sum / seen, seen})
	}
	return lines
}

func furthest(lines []line, share float64) line {
	if len(lines) == 0 {
		return line{distance: math.Inf(1)}
	}
	var wall line
	longest := slices.MaxFunc(lines, func(a, b line) int { return cmp.Compare(a.seen, b.seen) })
	for _, l := range lines {
		if l.seen >= share*longest.seen && l.distance > wall.distance {
			wall = l
		}
	}
	return wall
}

// refine is one step of least squares, for the heading and every distance.
func (w *Walls) refine(points []plane.Point, gate float64) {
	t := w.tally(points, gate)
	var stiffness, pull float64
	for _, s := range t.sums {
		if s.weight > 0 {
			stiffness += s.armArm - s.arm*s.arm/s.weight
			pull += s.armOff - s.arm*s.off/s.weight
		}
	}
	if stiffness < 1e-6 {
		return
	}
	turn := -pull / stiffness
	w.Heading += turn
	for side, s := range t.sums {
		if s.weight > 0 {
			w.Distance[side] += (s.off + s.arm*turn) / s.weight
		}
	}
}

// sums are weighted, over the points on one wall. A point is off beyond the wall, and goes arm further for each radian
// added to the heading.
type sums struct{ weight, off, arm, armArm, armOff float64 }

// tally is how a scan lies against some walls.
type tally struct {
	sums [sides]sums
	// on counts the points on each wall, and beyond those that no lidar could have seen through them.
	on     [sides]int
	beyond int
}

func (w *Walls) tally(points []plane.Point, gate float64) (t tally) {
	heading := plane.Toward(w.Heading)
	for _, p := range points {
		p = p.Turned(heading)
		side, off := 0, math.Inf(-1)
		for s, along := range [sides]float64{p.X, p.Y, -p.X, -p.Y} {
			if along-w.Distance[s] > off {
				side, off = s, along-w.Distance[s]
			}
		}
		if off > gate+onWall {
			t.beyond++
		}
		if math.Abs(off) >= gate {
			continue
		}
		// Tukey's weight fades to nothing at the gate, so what leans on a wall hardly pulls at it.
		closeness := 1 - off*off/(gate*gate)
		weight, arm, s := closeness*closeness, p.Cross(normals[side]), &t.sums[side]
		*s = sums{s.weight + weight, s.off + weight*off, s.arm + weight*arm, s.armArm + weight*arm*arm, s.armOff + weight*arm*off}
		t.on[side]++
	}
	return t
}
