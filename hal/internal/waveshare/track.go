package waveshare

import (
	"math"
	"time"

	"tankd/hal"
	"tankd/hal/internal/inertial"
)

// MetresPerCount is the size of the counts in a base's Travel.
const MetresPerCount hal.Metres = 1e-4

const (
	topSpeed   = 2.0  // m/s; the firmware takes no order beyond it
	topAccel   = 5.0  // m/s²; tracks slip at about half a g
	speedNoise = 0.08 // m/s; speeds come from a few encoder counts each
	centimetre = 0.01
)

// track estimates how far one track has run. The reported speed is fine-grained, but has outliers and drifts once
// integrated. The odometer never drifts, but counts whole centimetres. So the speed is integrated, and the result is
// kept within a centimetre of the odometer, which holds whichever way the firmware rounds.
type track struct {
	distance     float64
	speed, heard float64 // the last speed believed, and the last reported
	odometer     number  // in metres
	origin       float64 // the distance at which the odometer reads 0
}

// add takes a report made gap after the previous one.
func (t *track) add(gap time.Duration, speed, centimetres number) {
	before := t.speed
	if speed.given {
		t.hear(speed.value, gap)
	}
	if gap <= inertial.LongestGap {
		t.distance += (before + t.speed) / 2 * gap.Seconds()
	}
	if !centimetres.given {
		return
	}
	odometer := centimetres.value * centimetre
	// Reports can bunch up on their way here, so even one that follows at once may be a period newer.
	reach := topSpeed*min(max(gap, slowestPeriod), inertial.LongestGap).Seconds() + centimetre
	if !t.odometer.given || math.Abs(odometer-t.odometer.value) > reach {
		t.origin = t.distance - odometer // the first reading, or a garbled one
	}
	t.odometer = number{odometer, true}
	off := t.distance - t.origin - odometer
	excess := off - within(off, centimetre)
	// A small excess goes half at a time, since a step in distance would look like a burst of speed.
	t.distance -= excess - within(excess, centimetre)/2
}

func within(x, limit float64) float64 { return max(-limit, min(x, limit)) }

// hear believes a speed that the track could have reached, or one that the report before bears out.
func (t *track) hear(speed float64, gap time.Duration) {
	reach := topAccel*gap.Seconds() + speedNoise
	if math.Abs(speed) <= topSpeed && (math.Abs(speed-t.speed) <= reach || math.Abs(speed-t.heard) <= reach) {
		t.speed = speed
	}
	t.heard = speed
}

func (t *track) counts() hal.Counts {
	return hal.Counts(math.Round(t.distance / float64(MetresPerCount)))
}
