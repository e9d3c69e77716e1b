package control

import (
	"cmp"
	"math"
	"time"

	"tankd/hal"
)

const (
	// Every tank breaks free below this duty, even spinning, so one that stands at it for this long is stalled.
	strainDuty, strainTime = 0.75, 100 * time.Millisecond
	// A track or hull must stand this long under power. With a step to see it stop and one to act, that is under 500 ms.
	patience = 400 * time.Millisecond
	// A tank may run against this duty for this long. The heaviest, at top speed, is stopped by it in 290 ms.
	contraryDuty = 0.45
	contraryTime = 300 * time.Millisecond
	// Less than this is backlash or vibration.
	leastTravel, leastTurn = 0.002, 0.7 * degree
)

// motion finds the faults that show when the sensors disagree with the power given. It uses raw readings, since an
// estimate built on a false sensor is false too.
type motion struct {
	encoders bool
	perCount sides
	width    float64

	left, right, hull mover
	oneSided          spell
	turned            float64 // by the gyro, less its bias
	last              hal.Rotation
}

func newMotion(model Model, setup Setup) motion {
	return motion{
		encoders: setup.Encoders,
		perCount: sides{float64(model.Left.PerCount), float64(model.Right.PerCount)},
		width:    float64(model.Width),
	}
}

// place is how far the tracks have run and the hull has turned.
type place struct {
	sides
	heading float64
}

func (p place) since(start place) place {
	return place{sides{p.left - start.left, p.right - start.right}, p.heading - start.heading}
}

// mover follows one thing that a duty should move: a track, or the hull's heading.
type mover struct {
	// mark is where everything was when this last moved, or its power ceased or changed direction.
	mark             place
	markedAt         time.Duration
	way, duty        float64 // the sign of the last movement, and the last duty
	strain, contrary spell
	strainedFrom     float64 // the movement since the mark when the strain began
}

// verdict is how a mover answers its duty.
type verdict struct {
	// standing has gone on too long, and straining is standing at a duty that would move any tank.
	standing, straining, contrary bool
}

func (m *mover) watch(moved, least, duty float64, at place, now time.Duration) verdict {
	if math.Abs(moved) >= least {
		m.mark, m.markedAt, m.way = at, now, sign(moved)
	} else if duty*m.duty <= 0 {
		m.mark, m.markedAt = at, now
	}
	m.duty = duty
	stood := now - m.markedAt
	against := m.way*duty <= -contraryDuty && stood < contraryTime/3
	// What has stood at a low duty and then gets a high one is not stalled if it begins to give.
	gives := (moved-m.strainedFrom)*sign(duty) >= least/2
	strained := m.strain.length(stood > 0 && math.Abs(duty) >= strainDuty && !gives, now)
	if strained == 0 {
		m.strainedFrom = moved
	}
	return verdict{
		standing:  stood >= patience,
		straining: strained >= strainTime && stood >= patience,
		contrary:  m.contrary.length(against, now) >= contraryTime,
	}
}

func (m *motion) check(r *Readings, given Outputs, bias float64) Cause {
	m.turned += float64(r.Rotation.Turned-m.last.Turned) - bias*(r.Rotation.At-m.last.At).Seconds()
	m.last = r.Rotation
	at := place{sides{float64(r.Travel.Left) * m.perCount.left, float64(r.Travel.Right) * m.perCount.right}, m.turned}
	duty := sides{float64(given.Left), float64(given.Right)}

	var tracks Cause
	if m.encoders {
		tracks = m.checkTracks(at, duty, r.Now)
	}
	return cmp.Or(tracks, m.checkHull(at, duty, r.Now))
}

func (m *motion) checkTracks(at place, duty sides, now time.Duration) Cause {
	sinceLeft, sinceRight := at.since(m.left.mark), at.since(m.right.mark)
	left := m.left.watch(sinceLeft.left, leastTravel, duty.left, at, now)
	right := m.right.watch(sinceRight.right, leastTravel, duty.right, at, now)
	switch {
	case left.contrary || right.contrary:
		return EncoderReversed
	case left.standing && mustHaveRun(sinceLeft.right, -sinceLeft.heading*m.width, duty.left),
		right.standing && mustHaveRun(sinceRight.left, sinceRight.heading*m.width, duty.right):
		return EncoderDead
	case left.straining || right.straining:
		return Stalled
	}
	return ""
}

// mustHaveRun reports whether the other track's travel, and the difference that the gyro saw, show that a track has run
// with its duty. An uncalibrated width can leave 40% of the other's travel unexplained in a turn about one track.
func mustHaveRun(other, difference, duty float64) bool {
	return (other+difference)*sign(duty) > max(5*leastTravel, 0.6*math.Abs(other))
}

func (m *motion) checkHull(at place, duty sides, now time.Duration) Cause {
	since := at.since(m.hull.mark)
	// Driving straight takes a little difference in duty, which is no order to turn.
	const trim = 0.15
	turning := duty.turn()
	if math.Abs(turning) < trim {
		turning = 0
	}
	hull := m.hull.watch(since.heading, leastTurn, turning, at, now)
	// With one track jammed, holding the heading takes full power on that one and next to none on the other.
	const flatOut, lopsided = 0.9, 0.35
	oneSided := !m.encoders && max(math.Abs(duty.left), math.Abs(duty.right)) >= flatOut && math.Abs(turning) >= lopsided
	jammed := m.oneSided.length(oneSided, now) >= strainTime && hull.standing
	switch {
	case hull.contrary:
		return GyroReversed
	case hull.standing && m.encoders && math.Abs(since.turn())*2/m.width > 10*leastTurn:
		return GyroDead
	case hull.straining, jammed:
		return Stalled
	}
	return ""
}
