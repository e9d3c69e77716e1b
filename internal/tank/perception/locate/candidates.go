package locate

import (
	"cmp"
	"math"
	"slices"

	"tankd/hal"
	"tankd/internal/tank/plane"
)

// minWallShare is the share of the longest line on a side that a line behind it must reach to be taken for the wall.
// Clutter stands in front of a wall, while a short line behind a wall is an alcove, or is seen through a gap.
const minWallShare = 0.8

// wallCandidates is every line in a scan that could be a wall, by the side that it would be on.
type wallCandidates struct {
	// heading is the tank's, from the normal of the east wall.
	heading float64
	lines   [sides][]line
}

// line is one or more collinear segments.
type line struct {
	// distance is from the tank, along the line's normal.
	distance      float64
	visibleLength float64
}

// findCandidates sorts a scan's segments by side. A rectangle looks alike every quarter turn, so it takes the heading
// that is nearest to a hint.
func findCandidates(points []plane.Point, headingHint hal.Radians) wallCandidates {
	segments := extractSegments(points)
	hint := float64(headingHint)
	c := wallCandidates{heading: hint + math.Remainder(-dominantDirection(segments)-hint, math.Pi/2)}
	for side := range sides {
		bearing := float64(side)*math.Pi/2 - c.heading
		c.lines[side] = linesAcross(segments, bearing)
	}
	return c
}

// linesAcross finds the segments that lie square across a bearing, and joins each with those that are collinear.
func linesAcross(segments []segment, bearing float64) (lines []line) {
	// A short segment's direction is less sure, because noise at its ends turns it further.
	const angleTolerance, endNoise = 3 * plane.Degree, 0.03
	var pieces []line
	normal := plane.UnitVector(bearing)
	for _, s := range segments {
		distance := s.centroid.Dot(normal)
		angleError := math.Abs(math.Remainder(s.direction-bearing-math.Pi/2, math.Pi))
		isSquare := angleError < angleTolerance+endNoise/s.length
		if distance > 0 && isSquare {
			pieces = append(pieces, line{distance: distance, visibleLength: s.length})
		}
	}
	for _, piece := range pieces {
		var weightedDistances, length float64
		for _, other := range pieces {
			if math.Abs(other.distance-piece.distance) < wallGate {
				weightedDistances += other.distance * other.visibleLength
				length += other.visibleLength
			}
		}
		lines = append(lines, line{distance: weightedDistances / length, visibleLength: length})
	}
	return lines
}

// furthestLine is the furthest of the lines that are at least some share as long as the longest. If there are no
// lines, it is infinitely far away.
func furthestLine(lines []line, minShare float64) line {
	if len(lines) == 0 {
		return line{distance: math.Inf(1)}
	}
	longest := slices.MaxFunc(lines, func(a, b line) int { return cmp.Compare(a.visibleLength, b.visibleLength) })
	var furthest line
	for _, l := range lines {
		longEnough := l.visibleLength >= minShare*longest.visibleLength
		if longEnough && l.distance > furthest.distance {
			furthest = l
		}
	}
	return furthest
}
