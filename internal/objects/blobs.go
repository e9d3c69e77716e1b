package objects

import (
	"math"
	"slices"
	"time"

	"tankd/internal/plane"
)

const (
	// beamAngle is between one beam of an LD19 and the next.
	beamAngle = 0.8 * plane.Degree
	// Points this near a wall are of it, and a thing that stands out no further than clutterDepth is furniture.
	wallDepth, clutterDepth = 0.07, 0.2
	// So is anything wider than this.
	widest = 0.9
	// Two things no wider than a leg, and no further apart than a stride, are taken for one.
	leg, stride = 0.19, 0.5
)

// blob is the points of one object in one scan.
type blob struct {
	points []plane.Point
	// times is the sum of theirs, from the scan's end.
	times time.Duration
	// legs is the summed width of the parts of a blob that has two, and otherwise 0.
	legs float64
}

func (b *blob) absorb(other blob) {
	b.points, b.times = append(b.points, other.points...), b.times+other.times
}

func (b *blob) middle() (sum plane.Point) {
	for _, p := range b.points {
		sum = sum.Plus(p)
	}
	return sum.Times(1 / float64(len(b.points)))
}

func (b *blob) first() plane.Point { return b.points[0] }
func (b *blob) last() plane.Point  { return b.points[len(b.points)-1] }
func (b *blob) width() float64     { return b.first().To(b.last()) }

// blobs groups the points that are clear of the walls.
func blobs(s *Sweep, inside func(plane.Point) float64) (found []blob) {
	joined := func(p, q plane.Point) bool { return p.To(q) < 0.08+2.5*beamAngle*p.To(s.From) }
	for i, p := range s.Points {
		if inside(p) < wallDepth {
			continue
		}
		if len(found) == 0 || !joined(found[len(found)-1].last(), p) {
			found = append(found, blob{})
		}
		b := &found[len(found)-1]
		b.points, b.times = append(b.points, p), b.times+s.Times[i]-s.At
	}
	// A turn begins and ends straight ahead, where a hunted thing is.
	if last := len(found) - 1; last > 0 && joined(found[last].last(), found[0].first()) {
		found[last].absorb(found[0])
		found = found[1:]
	}
	found = slices.DeleteFunc(found, func(b blob) bool {
		return len(b.points) < 2 || b.width() > widest ||
			!slices.ContainsFunc(b.points, func(p plane.Point) bool { return inside(p) > clutterDepth })
	})
	return pairLegs(found)
}

func pairLegs(found []blob) []blob {
	for i := 0; i < len(found); i++ {
		partner, nearest := 0, stride
		for j := i + 1; j < len(found) && found[i].width() < leg; j++ {
			if apart := found[i].middle().To(found[j].middle()); apart < nearest && found[j].width() < leg {
				partner, nearest = j, apart
			}
		}
		if partner != 0 {
			found[i].legs = found[i].width() + found[partner].width()
			found[i].absorb(found[partner])
			found = slices.Delete(found, partner, partner+1)
		}
	}
	return found
}

// sighting is what a blob says of where its object is.
//
// A lidar sees only the near side. But if the far side is like it, as a box's or a bin's is, then the middle lies
// midway between the edges of the outline, and behind the near side's mean by the area over twice the width.
type sighting struct {
	at time.Duration
	// front is midway between the edges, at the mean depth of the points, and away the direction from the lidar.
	front, away plane.Point
	width       float64
	// depth is how far behind front this sighting alone puts the middle, and telling how much that is worth.
	depth, telling float64
	// doubt is the standard deviation of front.
	doubt float64
	legs  bool
}

func (b *blob) sighting(s *Sweep) sighting {
	middle, count := b.middle(), float64(len(b.points))
	distance := middle.To(s.From)
	away, spacing := middle.Minus(s.From).Times(1/distance), distance*beamAngle
	// These have depth for X, and Y to the left.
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
	edges := left.Plus(right).Times(0.5)
	v := sighting{
		at:    s.At + b.times/time.Duration(len(b.points)),
		front: middle.Plus(plane.Point{Y: edges.Y}.Turned(away)), away: away,
		// Each edge is half a beam beyond its last point, on average.
		width: left.Y - right.Y + spacing, doubt: 0.007 + 0.2*spacing,
	}
	// Of a corner or a curve, the edges are level with the middle. Of a flat face they say nothing, and the best guess
	// is a thing nearly as deep as it is wide.
	const flat, guess = 0.1, 0.42
	v.depth, v.telling = guess*v.width, 0.01
	if bulge := edges.X * (count + 1) / (count - 1); count > 3 && bulge > flat*v.width+0.005 {
		v.depth, v.telling = bulge, count*math.Pow(min(bulge/v.width, 0.25), 2)
	}
	if b.legs > 0 {
		v.legs, v.depth, v.telling, v.doubt = true, 0.2*(b.legs+2*spacing), 0, 2*v.doubt
	}
	if s.hides(v.front.Plus(away.Times(nearest)), v.width/2+1.5*spacing) {
		v.telling, v.doubt = 0, 0.15
	}
	return v
}

// hides reports whether anything stands between the lidar and some part of a span, which reaches a distance to each
// side of a point.
func (s *Sweep) hides(middle plane.Point, reach float64) bool {
	const inFront = 0.08
	distance := middle.To(s.From)
	away := middle.Minus(s.From).Times(1 / distance)
	between := func(p plane.Point) bool {
		p = p.Minus(s.From).Unturned(away)
		return p.X > 0 && p.X < distance-inFront && math.Abs(p.Y)*distance < reach*p.X
	}
	return slices.ContainsFunc(s.Points, between) || slices.ContainsFunc(s.Body, between)
}
