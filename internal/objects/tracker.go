package objects

import (
	"cmp"
	"slices"
	"time"

	"tankd/internal/plane"
)

const (
	// A thing is an object once it has been seen this often.
	confirmations = 3
	// It is forgotten when it has been missing from a place in plain view for this long,
	missing = 450 * time.Millisecond
	// or hidden for this long, if it was moving and if it was not.
	hiddenMoving, hiddenStill = 700 * time.Millisecond, 5 * time.Second
	// A sighting may be this far from where its object was expected: a brisk walker's turn between two scans.
	reach = 0.45
)

// Tracker follows objects from scan to scan. Its zero value is ready.
type Tracker struct {
	tracks []*track
	lastID int
	// sweeps are the latest, oldest first.
	sweeps []Sweep
}

// See takes a scan, and keeps it. The function tells how far inside the walls a point is.
func (t *Tracker) See(s Sweep, inside func(plane.Point) float64) {
	t.sweeps = append(t.sweeps[max(0, len(t.sweeps)+1-longestCourse):], s)
	var sightings []sighting
	for _, b := range blobs(&s, inside) {
		sightings = append(sightings, b.sighting(&s))
	}
	t.tracks = slices.DeleteFunc(t.tracks, func(k *track) bool { return k.gone(&s) })
	for i, k := range t.match(sightings) {
		if k == nil {
			k = new(track)
			t.tracks = append(t.tracks, k)
		}
		if k.add(sightings[i], t.sweeps); k.id == 0 && len(k.sightings) >= confirmations {
			t.lastID++
			k.id = t.lastID
		}
	}
}

// match gives each sighting its track, or nil. The closest pairs go first.
func (t *Tracker) match(sightings []sighting) []*track {
	type pair struct {
		track    *track
		sighting int
		apart    float64
	}
	var pairs []pair
	for _, k := range t.tracks {
		for i := range sightings {
			if apart := k.middle(&sightings[i]).To(k.course.on(sightings[i].at)); apart < reach {
				if k.id == 0 {
					apart += reach // a fragment of an object must not take over from it
				}
				pairs = append(pairs, pair{k, i, apart})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.apart, b.apart) })
	matched := make([]*track, len(sightings))
	for _, p := range pairs {
		if matched[p.sighting] == nil && !slices.Contains(matched, p.track) {
			matched[p.sighting] = p.track
		}
	}
	return matched
}

func (t *track) gone(s *Sweep) bool {
	v := t.last()
	switch unseen := s.At - t.seen; {
	case t.id == 0:
		return unseen > missing/2
	case unseen < missing:
		return false
	case !s.hides(v.front.Plus(t.course.velocity.Times(unseen.Seconds())), v.width/2):
		return true
	case t.moving():
		return unseen > hiddenMoving
	default:
		return unseen > hiddenStill
	}
}

// Objects is what is tracked, as of a time, in the order of their first sightings.
func (t *Tracker) Objects(now time.Duration) (all []Object) {
	for _, k := range t.tracks {
		if k.id != 0 {
			all = append(all, k.object(now))
		}
	}
	return all
}
