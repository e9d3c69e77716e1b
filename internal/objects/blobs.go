package objects

import (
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
	leg, stride = 0.22, 0.6
)

// blob is the points of one object in one scan.
type blob struct {
	points []plane.Point
	// times is the sum of theirs, from the scan's end.
	times time.Duration
	// legs says that it is in two parts.
	legs bool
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
			found[i].legs = true
			found[i].absorb(found[partner])
			found = slices.Delete(found, partner, partner+1)
		}
	}
	return found
}
