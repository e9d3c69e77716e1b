package objects

import (
	"cmp"
	"slices"
	"time"

	"tankd/internal/tank/plane"
)

const (
	// A thing is an object once it has been seen this often.
	confirmations = 3
	// It is lost when it has been missing from a place in plain view for this long,
	missing = 450 * time.Millisecond
	// or hidden for this long, if it was moving and if it had stopped. What has never moved is taken to stay.
	hiddenMoving, hiddenStill = 700 * time.Millisecond, 5 * time.Second
	// Things seldom come and go in a walled arena, so for this long a new one is taken to be a lost one.
	remembered = time.Minute
)

// Tracker follows objects from scan to scan. Its zero value is ready.
type Tracker struct {
	tracks []*track
	lost   []*track
	lastID int
	// sweeps are the latest, oldest first.
	sweeps []Sweep
}

// See takes a scan, and keeps it. The function tells how far inside the walls a point is.
func (t *Tracker) See(s Sweep, inside func(plane.Point) float64) {
	t.sweeps = append(t.sweeps[max(0, len(t.sweeps)+1-longestCourse):], s)
	var sightings []sighting
	for _, b := range blobs(&s, inside, func(p plane.Point) *track { return t.owner(p, s.At) }) {
		sightings = append(sightings, b.sighting(&s))
	}
	t.lose(&s)
	for i, k := range t.match(sightings) {
		if k == nil {
			k = new(track)
			t.tracks = append(t.tracks, k)
		}
		if k.add(sightings[i], t.sweeps); k.id == 0 && len(k.sightings) >= confirmations {
			k.id = t.name(k)
		}
	}
}

// owner is the solid thing that a point is part of, or nil.
func (t *Tracker) owner(p plane.Point, now time.Duration) (found *track) {
	nearest := outline
	for _, k := range t.tracks {
		if outside := p.To(k.course.on(now)) - k.radius(); outside < nearest && k.solid() {
			found, nearest = k, outside
		}
	}
	return found
}

func (t *Tracker) lose(s *Sweep) {
	t.lost = slices.DeleteFunc(t.lost, func(k *track) bool { return s.At-k.seen > remembered })
	t.tracks = slices.DeleteFunc(t.tracks, func(k *track) bool {
		gone := k.gone(s)
		if gone && k.id != 0 {
			t.lost = append(t.lost, k)
		}
		return gone
	})
	// Two things cannot be in one place, so the later track is of a piece of the earlier.
	for i := len(t.tracks) - 1; i > 0; i-- {
		if k := t.tracks[i]; slices.ContainsFunc(t.tracks[:i], func(earlier *track) bool { return earlier.solid() && earlier.overlaps(k, s.At) }) {
			t.tracks = slices.Delete(t.tracks, i, i+1)
		}
	}
}

// name gives a new track the ID of the nearest thing that was lost, or else one of its own.
func (t *Tracker) name(k *track) int {
	if len(t.lost) == 0 {
		t.lastID++
		return t.lastID
	}
	was := slices.MinFunc(t.lost, func(a, b *track) int {
		return cmp.Compare(a.last().front.To(k.last().front), b.last().front.To(k.last().front))
	})
	t.lost = slices.DeleteFunc(t.lost, func(l *track) bool { return l == was })
	return was.id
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
			if apart := k.middle(&sightings[i]).To(k.course.on(sightings[i].at)); apart < k.reach(sightings[i].at) {
				if k.id == 0 {
					apart++ // a fragment of an object must not take over from it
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
		return unseen > hiddenStill && (t.hasMoved || !t.solid())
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
