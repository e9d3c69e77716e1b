package objects

import (
	"math"
	"slices"
	"time"

	"tankd/internal/tank/plane"
)

// sighting is what a blob says of where its object is.
//
// A lidar sees only the near side. But if the far side is like it, as a box's or a bin's is, then the middle lies
// midway between the edges of the outline, and behind the near side's mean by the area over twice the width.
type sighting struct {
	blob
	at time.Duration
	// front is midway between the edges, at the mean depth of the points, and away the direction to the middle.
	front, away plane.Point
	width       float64
	// depth is how far behind front this sighting alone puts the middle, and telling how much that is worth.
	depth, telling float64
	// doubt is the standard deviation of front.
	doubt float64
	// partial says that some of the object may be hidden.
	partial bool
}

func (b *blob) sighting(s *Sweep) sighting {
	middle, count := b.middle(), float64(len(b.points))
	distance := middle.To(s.From)
	away, spacing := middle.Minus(s.From).Times(1/distance), distance*beamAngle
	// These are from the points' mean, with depth for X, and Y to the left.
	left, right := plane.Point{Y: math.Inf(-1)}, plane.Point{Y: math.Inf(1)}
	nearest := 0.0
	for _, p := range b.points {
		p = p.Minus(middle).Unturned(away)
		if nearest = min(nearest, p.X); p.Y > left.Y {
			left = p
		}
		if p.Y < right.Y {
			right = p
		}
	}
	edges, chord := left.Plus(right).Times(0.5), left.Minus(right)
	v := sighting{
		blob: *b, at: s.At + b.times/time.Duration(len(b.points)),
		front: middle.Plus(plane.Point{Y: edges.Y}.Turned(away)), away: away,
		// Each edge is half a beam beyond its last point, on average.
		width: chord.Y + spacing, doubt: 0.007 + 0.2*spacing,
	}
	// A beam at an edge is often lost, so what hides the next one or two may hide more of the object.
	v.partial = s.hides(v.front.Plus(away.Times(nearest)), v.width/2+3*spacing)

	// Of a corner or a curve, the edges are level with the middle. Of a flat face they say nothing, and the best guess
	// is a thing as deep as it is wide.
	const flat, guess, manyPoints = 0.15, 0.5, 15
	v.depth, v.telling = guess*v.width, 0.01
	switch bulge := edges.Cross(chord) / chord.Y * (count + 1) / (count - 1); {
	case count > 3 && bulge > flat*v.width+0.005:
		v.depth, v.telling = bulge, count*math.Pow(min(bulge/v.width, 0.25), 2)
	case count > manyPoints:
		// From close by, a face can hide the sides even when seen at a slant. The middle is square behind it.
		v.front, v.width = middle.Plus(edges.Turned(away)), chord.Length()+spacing
		v.away, v.depth = plane.Point{X: chord.Y, Y: -chord.X}.Times(1/chord.Length()).Turned(away), guess*v.width
	}
	if b.legs {
		v.telling = 0
	}
	if v.partial {
		v.telling, v.doubt = 0, 0.04
	}
	return v
}

// hides reports whether anything stands between the lidar and some part of a span, which reaches a distance to each
// side of a point.
func (s *Sweep) hides(middle plane.Point, reach float64) bool {
	const inFront = 0.08
	return s.stops(middle, reach, -inFront)
}

// belies reports whether beams went through some of a blob's points. One or two may be from beams that straddled its
// edges, and so never have been there.
func (s *Sweep) belies(points []plane.Point) bool {
	through := 0
	for _, p := range points {
		if s.seesThrough(p) {
			through++
		}
	}
	return through >= 2+len(points)/10
}

// seesThrough reports whether every beam near a point went well beyond it.
func (s *Sweep) seesThrough(p plane.Point) bool {
	const scatter, open = 0.015, 0.3
	spacing := beamAngle * p.To(s.From)
	reach, beyond := scatter+1.5*spacing, 3*scatter+spacing
	if s.stops(p, reach, beyond) {
		return false
	}
	// Beams are also lost on a surface, so ones that do not come back count only if there is open space all round.
	return s.stops(p, reach, math.Inf(1)) || !s.stops(p, open, beyond)
}

// stops reports whether any beam toward a span ended before it had gone some distance beyond.
func (s *Sweep) stops(middle plane.Point, reach, beyond float64) bool {
	distance := middle.To(s.From)
	away := middle.Minus(s.From).Times(1 / distance)
	short := func(p plane.Point) bool {
		p = p.Minus(s.From).Unturned(away)
		return p.X > 0 && p.X < distance+beyond && math.Abs(p.Y)*distance < reach*p.X
	}
	return slices.ContainsFunc(s.Points, short) || slices.ContainsFunc(s.Body, short)
}
