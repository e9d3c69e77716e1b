package objects

import (
	"math"
	"time"

	"tankd/hal"
	"tankd/internal/plane"
)

const (
	// A course is fitted to at least this many sightings, and to as many more as agree with it.
	shortestCourse, longestCourse = 4, 20
	// Slower than this is standing: a still thing's middle seems to shift a little as the tank goes round it.
	slowest = 0.05
)

// track is the sightings of one object.
type track struct {
	id        int // 0 until it has been seen often enough
	sightings []sighting
	// area over telling is the mean of what the sightings have said of its area.
	area, telling float64

	course  course
	heading float64
	// restless counts the scans in a row in which it has seemed to move.
	restless int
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

func (t *track) middle(v *sighting) plane.Point {
	depth := v.depth
	if t.telling > 0 && !v.legs {
		depth = min(t.area/t.telling/(2*v.width), v.width)
	}
	return v.front.Plus(v.away.Times(depth))
}

func (t *track) add(v sighting) {
	if len(t.sightings) == longestCourse {
		t.sightings = append(t.sightings[:0], t.sightings[1:]...)
	}
	t.sightings = append(t.sightings, v)
	t.area, t.telling = t.area+v.telling*2*v.width*v.depth, t.telling+v.telling

	recent := t.sightings
	for t.course = t.fit(recent); len(recent) > shortestCourse && !t.agree(recent); t.course = t.fit(recent) {
		recent = recent[1:]
	}
	// Starting takes better evidence than keeping on, and takes it twice, so that noise never moves a still thing.
	needed := 4.0
	if t.moving() {
		needed = 2.5
	}
	speed := t.course.velocity.Length()
	if t.restless++; speed < max(slowest, needed*t.course.doubt) {
		t.restless = 0
	}
	if t.moving() {
		t.heading = t.course.velocity.Angle()
	} else {
		t.course.velocity = plane.Point{}
	}
}

func (t *track) moving() bool { return t.restless >= 2 }

// fit is by weighted least squares. The course's time is the mean one, at which its position is the mean too.
func (t *track) fit(recent []sighting) course {
	var c course
	var weights, seconds, spread float64
	now := t.last().at
	for i := range recent {
		v := &recent[i]
		weight := 1 / (v.doubt * v.doubt)
		weights, seconds, c.position = weights+weight, seconds+weight*(v.at-now).Seconds(), c.position.Plus(t.middle(v).Times(weight))
	}
	c.at, c.position = now+time.Duration(seconds/weights*float64(time.Second)), c.position.Times(1/weights)
	for i := range recent {
		v := &recent[i]
		weight, since := 1/(v.doubt*v.doubt), (v.at - c.at).Seconds()
		spread, c.velocity = spread+weight*since*since, c.velocity.Plus(t.middle(v).Minus(c.position).Times(weight*since))
	}
	spread += 1e-6 // one sighting alone has no velocity
	c.velocity, c.doubt = c.velocity.Times(1/spread), 1/math.Sqrt(spread)
	return c
}

// agree reports whether sightings keep to the course. A start, a stop or a turn among them shows most at their ends.
func (t *track) agree(recent []sighting) bool {
	const ends, deviations = 3, 2.7
	for _, end := range [...][]sighting{recent[:ends], recent[len(recent)-ends:]} {
		var off plane.Point
		for i := range end {
			off = off.Plus(t.middle(&end[i]).Minus(t.course.on(end[i].at)).Times(1 / end[i].doubt))
		}
		if off.Length() > deviations*math.Sqrt(ends) {
			return false
		}
	}
	return true
}

func (t *track) object(now time.Duration) Object {
	return Object{
		ID: t.id, At: now, Pose: t.course.on(now).Facing(hal.Radians(t.heading)),
		Speed: hal.MetresPerSecond(t.course.velocity.Length()), Radius: hal.Metres(max(t.last().width/2, math.Sqrt(t.area/(2*t.telling+1e-9)))),
	}
}
