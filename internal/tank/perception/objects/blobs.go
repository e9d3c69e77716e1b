package objects

import (
	"slices"
	"time"

	"tankd/internal/tank/plane"
)

const (
	// beamAngle is between one beam of an LD19 and the next.
	beamAngle = 0.8 * plane.Degree
	// Points this near a wall are of it, and a thing that stands out no further than clutterDepth is furniture.
	wallDepth, clutterDepth = 0.07, 0.2
	// So is anything wider than this.
	widest = 0.9
	// Two things no wider than a leg, and no further apart than a stride, are taken for one.
	leg, stride = 0.22, 0.6
)

// blob is the points of one object in one scan.
type blob struct {
	points []plane.Point
	// times is the sum of theirs, from the scan's end.
	times time.Duration
	// legs says that it is in two parts.
	legs bool
	// owner is the solid thing that is known to be there, if any.
	owner *track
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

// blobs groups the points that are clear of the walls. Things that were told apart before are kept apart, however close.
func blobs(s *Sweep, inside func(plane.Point) float64, owner func(plane.Point) *track) (found []blob) {
	joined := func(p, q plane.Point) bool {
		if p.To(q) >= 0.08+2.5*beamAngle*p.To(s.From) {
			return false
		}
		one, other := owner(p), owner(q)
		return one == other || one == nil || other == nil
	}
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
	for i := range found {
		found[i].owner = owner(found[i].middle())
	}
	return pairLegs(found)
}

// pairsWith reports whether two blobs may be one person's legs.
func (b *blob) pairsWith(other *blob) bool {
	// Legs that are seen as one pass for a solid thing, until they part.
	walks := func(k *track) bool { return k != nil && k.hasMoved }
	same := b.owner == other.owner || b.owner == nil && walks(other.owner) || other.owner == nil && walks(b.owner)
	return same && b.width() < leg && other.width() < leg
}

func pairLegs(found []blob) []blob {
	for i := 0; i < len(found); i++ {
		partner, nearest := 0, stride
		for j := i + 1; j < len(found); j++ {
			if apart := found[i].middle().To(found[j].middle()); apart < nearest && found[i].pairsWith(&found[j]) {
				partner, nearest = j, apart
			}
		}
		if partner != 0 {
			found[i].legs = true
			found[i].absorb(found[partner])
			found = slices.Delete(found, partner, partner+1)
		}
	}
	return found
}
