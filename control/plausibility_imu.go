package control

import (
	"math"
	"time"

	"tankd/hal"
)

// maxSpikeAngle is the most heading that one unnoticed spike may add. It puts a tank 5 cm wide in a metre.
const maxSpikeAngle = 3 * degree

// A hand or a kick changes the rate of turn by less than this at once, in radians a second, and by less than
// maxTurnAcceleration more for each second.
const maxRateStep, maxTurnAcceleration = 6.0, 20.0

type gyroCheck struct {
	sampleRecord
	period time.Duration
	spikes spikeFilter
	// raw is the last sample as it came, and suspect the last in range, with the believed Turned.
	raw, suspect hal.Rotation
	// bridging says that a sample has been dropped since the believed one, so the gyro's own total cannot be used.
	bridging bool
}

func (c *gyroCheck) take(believed *hal.Rotation, sample hal.Rotation) {
	previous, rate := c.raw, float64(sample.Rate)
	c.raw = sample
	inRange := math.Abs(rate) <= maxTurnRate && math.Abs(float64(sample.Turned)) <= maxTotal &&
		sample.Tilt >= 0 && sample.Tilt <= math.Pi
	reach := maxRateStep + maxTurnAcceleration*(sample.At-believed.At).Seconds()
	reachable := *believed == (hal.Rotation{}) || math.Abs(rate-float64(believed.Rate)) <= reach
	if !inRange || !reachable {
		c.bridging = true
		c.judge(true)
		return
	}
	if *believed == (hal.Rotation{}) {
		*believed, c.bridging = sample, false
		c.spikes = spikeFilter{jump: maxSpikeAngle / c.period.Seconds(), believed: rate}
		return
	}

	confirmed, refuted := c.spikes.settle(rate)
	if confirmed {
		*believed = c.suspect
	}
	turned := sample.Turned - previous.Turned
	totalJumped := !c.bridging && !c.agreesWithRates(turned, previous.Rate, sample.Rate)
	if c.bridging || refuted || totalJumped {
		turned = hal.Radians(float64(believed.Rate+sample.Rate) / 2 * (sample.At - believed.At).Seconds())
	}
	c.bridging = false
	c.suspect = sample
	c.suspect.Turned = believed.Turned + turned
	if c.spikes.admit(rate) {
		*believed = c.suspect
	}
	c.judge(refuted || totalJumped)
}

// agreesWithRates reports whether the hull could have turned so far between two samples that have these rates.
func (c *gyroCheck) agreesWithRates(turned hal.Radians, before, after hal.RadiansPerSecond) bool {
	gap := c.gap.Seconds()
	slowest, fastest := float64(min(before, after)), float64(max(before, after))
	// The rate may have peaked in between, at up to 12 rad/s², which adds a quarter of that times the gap squared.
	slack := maxSpikeAngle/2 + 3*gap*gap
	// Reports can bunch up on their way here, so one that comes early may still be a whole period newer.
	slack += max(fastest, -slowest) * max(0, c.period.Seconds()-gap)
	return float64(turned) >= slowest*gap-slack && float64(turned) <= fastest*gap+slack
}

// accelerometerCheck bounds values alone. A collision is a lone spike, so spikes have to pass.
type accelerometerCheck struct {
	sampleRecord
	raw hal.Acceleration
}

func (c *accelerometerCheck) take(believed *hal.Acceleration, sample hal.Acceleration) {
	gainedX, gainedY := sample.GainedX-c.raw.GainedX, sample.GainedY-c.raw.GainedY
	c.raw = sample
	if c.isFirst() {
		gainedX, gainedY = 0, 0
	}
	hardest := max(sample.X, -sample.X, sample.Y, -sample.Y, sample.Z, -sample.Z)
	mostGained := max(gainedX, -gainedX, gainedY, -gainedY)
	wild := hardest > maxAcceleration || float64(mostGained) > maxAcceleration*max(c.gap, Period).Seconds()
	c.judge(wild)
	if wild {
		return
	}
	sample.GainedX, sample.GainedY = believed.GainedX+gainedX, believed.GainedY+gainedY
	*believed = sample
}
