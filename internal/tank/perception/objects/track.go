package objects

import (
	"math"
	"slices"
	"time"

	"tankd/hal"
	"tankd/internal/tank/plane"
)

const (
	// A course is fitted to at least this many sightings, and to as many more as agree with it.
	shortestCourse, longestCourse = 4, 20
	// Slower than this is standing: a still thing's middle seems to shift a little as the tank goes round it.
	slowest = 0.05
	// A leg's middle is this far behind its front, and legs stray this far from their owner's course.
	legDepth, gait = 0.04, 0.05
)

// track is the sightings of one object.
type track struct {
	id        int // 0 until it has been seen often enough
	sightings []sighting
	seen      time.Duration
	// area over telling is the mean of what the sightings have said of its area.
	area, telling float64
	person        bool
	// looks counts all its sightings, and parted those in two parts.
	looks, parted int

	course  course
	heading float64
	// restless counts the scans in a row in which it has seemed to move.
	restless int
	hasMoved bool
}

// course is a straight line at a steady speed.
type course struct {
	at                 time.Duration
	position, velocity plane.Point
	// doubt is the standard deviation of each part of the velocity.
	doubt float64
}

func (c course) on(when time.Duration) plane.Point {
	return c.position.Plus(c.velocity.Times((when - c.at).Seconds()))
}

func (t *track) last() *sighting { return &t.sightings[len(t.sightings)-1] }

// solid reports whether it has been seen for a second, and nearly always in one piece: it is not a pair of legs, or one.
func (t *track) solid() bool { return t.looks >= 10 && 10*t.parted < t.looks }

func (t *track) radius() float64 {
	return max(t.last().width/2, math.Sqrt(t.area/(2*t.telling+1e-9)))
}

func (t *track) overlaps(other *track, now time.Duration) bool {
	return t.course.on(now).To(other.course.on(now)) < max(t.radius(), other.radius())+outline
}

// reach is how far from where it was expected a sighting of it may be.
func (t *track) reach(at time.Duration) float64 {
	// A brisk walker turns this far off course between two scans. Wheels are slower to change.
	const stepping, swerving = 0.45, 0.5 // metres, and metres a second
	if !t.solid() {
		return stepping
	}
	if !t.hasMoved {
		return min(stepping, 0.1+t.radius())
	}
	return min(stepping, 0.1+t.radius()+swerving*(at-t.seen).Seconds())
}

func (t *track) middle(v *sighting) plane.Point {
	depth := v.depth
	if t.person {
		depth = legDepth
	} else if t.telling > 0 {
		depth = min(t.area/t.telling/(2*v.width), v.width)
	}
	return v.front.Plus(v.away.Times(depth))
}

func (t *track) doubt(v *sighting) float64 {
	if t.person {
		return max(v.doubt, gait)
	}
	return v.doubt
}

func (t *track) weight(v *sighting) float64 { return 1 / (t.doubt(v) * t.doubt(v)) }

// add takes a sighting in the last of some sweeps.
func (t *track) add(v sighting, sweeps []Sweep) {
	if t.seen = v.at; v.partial && t.settled(&sweeps[len(sweeps)-1]) {
		return
	}
	if len(t.sightings) == longestCourse {
		t.sightings = append(t.sightings[:0], t.sightings[1:]...)
	}
	t.sightings = append(t.sightings, v)
	t.area, t.telling = t.area+v.telling*2*v.width*v.depth, t.telling+v.telling
	if t.looks++; v.legs {
		t.parted++
	}
	parted := 0
	for i := range t.sightings {
		if t.sightings[i].legs {
			parted++
		}
	}
	t.person = 3*parted > len(t.sightings)

	recent := t.sightings
	for t.course = t.fit(recent); len(recent) > shortestCourse && !t.agree(recent); t.course = t.fit(recent) {
		recent = recent[1:]
	}
	if t.restless++; !t.seemsToMove(recent, sweeps) {
		t.restless = 0
	}
	if !t.moving() {
		t.course.velocity = plane.Point{}
		t.catchUp()
		return
	}
	t.heading, t.hasMoved = t.course.velocity.Angle(), true
	if latest := t.fit(recent[max(0, len(recent)-3):]); t.person && latest.doubt < 1 {
		// Nobody walks a straight line for long.
		t.course.at, t.course.position = latest.at, latest.position
	}
	t.catchUp()
}

// catchUp moves the course to the last sighting, if that is further off it than noise explains. A start or a stop
// shows there some scans before the speed can be sure of it.
func (t *track) catchUp() {
	const deviations = 2.5
	v := t.last()
	off := t.middle(v).Minus(t.course.on(v.at))
	if noise := deviations * t.doubt(v); off.Length() > noise {
		t.course.position = t.course.position.Plus(off.Times(1 - noise*noise/off.Dot(off)))
	}
}

// settled reports whether a still object was last seen whole, and nothing says that it has left. Then a part of it
// adds nothing, and would only draw its middle aside.
func (t *track) settled(s *Sweep) bool {
	return len(t.sightings) >= shortestCourse && t.restless == 0 && !t.person && !t.last().partial && !s.belies(t.last().points)
}

func (t *track) seemsToMove(recent []sighting, sweeps []Sweep) bool {
	velocity := t.course.velocity
	speed := velocity.Length()
	if !t.moving() {
		// Starting takes better evidence than keeping on, so that noise never moves a still thing.
		return speed > max(slowest, 4*t.course.doubt) && displaced(recent, sweeps)
	}
	// The end of a run, and then standing, can pass for a crawl.
	later := t.fit(recent[len(recent)/2:])
	stopped := later.doubt < 0.03 && later.velocity.Dot(velocity) < speed*speed/2
	return speed > max(slowest, 2.5*t.course.doubt) && !stopped
}

// displaced reports whether a beam has passed through where the object was, or through where it now is. A still thing
// can seem to shift, as more of it comes into view, but it never does that.
func displaced(recent []sighting, sweeps []Sweep) bool {
	first, last := &recent[0], &recent[len(recent)-1]
	then := slices.IndexFunc(sweeps, func(s Sweep) bool { return s.At >= first.at })
	return sweeps[len(sweeps)-1].belies(first.points) || sweeps[then].belies(last.points)
}

func (t *track) moving() bool { return t.restless >= 2 }

// fit is by weighted least squares. The course's time is the mean one, at which its position is the mean too.
func (t *track) fit(recent []sighting) course {
	var c course
	var weights, seconds, spread float64
	now := t.last().at
	for i := range recent {
		v := &recent[i]
		weight := t.weight(v)
		weights, seconds, c.position = weights+weight, seconds+weight*(v.at-now).Seconds(), c.position.Plus(t.middle(v).Times(weight))
	}
	c.at, c.position = now+time.Duration(seconds/weights*float64(time.Second)), c.position.Times(1/weights)
	for i := range recent {
		v := &recent[i]
		weight, since := t.weight(v), (v.at - c.at).Seconds()
		spread, c.velocity = spread+weight*since*since, c.velocity.Plus(t.middle(v).Minus(c.position).Times(weight*since))
	}
	spread += 1e-6 // one sighting alone has no velocity
	c.velocity, c.doubt = c.velocity.Times(1/spread), 1/math.Sqrt(spread)
	return c
}

// agree reports whether sightings keep to the course. A start, a stop or a turn among them shows at their ends,
// or as a difference between their halves.
func (t *track) agree(recent []sighting) bool {
	const ends, deviations = 3, 2.7
	for _, end := range [...][]sighting{recent[:ends], recent[len(recent)-ends:]} {
		var off plane.Point
		for i := range end {
			off = off.Plus(t.middle(&end[i]).Minus(t.course.on(end[i].at)).Times(1 / t.doubt(&end[i])))
		}
		if off.Length() > deviations*math.Sqrt(ends) {
			return false
		}
	}
	early, late := t.fit(recent[:(len(recent)+1)/2]), t.fit(recent[len(recent)/2:])
	return early.velocity.To(late.velocity) < deviations*math.Hypot(early.doubt, late.doubt)
}

func (t *track) object(now time.Duration) Object {
	return Object{
		ID: t.id, At: now, Pose: t.course.on(now).Facing(hal.Radians(t.heading)),
		Speed: hal.MetresPerSecond(t.course.velocity.Length()), Radius: hal.Metres(t.radius()),
	}
}
