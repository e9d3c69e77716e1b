package control

import (
	"math"
	"time"

	"tankd/hal"
)

const (
	// maxTrackAcceleration is about what a track that has left the floor manages, in m/s².
	maxTrackAcceleration = 10.0
	// travelSlack covers backlash, and the time between a count and its reading.
	travelSlack = 0.01
)

type encoderCheck struct {
	sampleRecord
	travelError float64
	left, right countCheck
}

func (c *encoderCheck) take(believed *hal.Travel, sample hal.Travel) {
	if c.isFirst() {
		*believed, c.left.raw, c.right.raw = sample, sample.Left, sample.Right
		return
	}
	left, leftWild := c.left.step(sample.Left, c.gap, c.travelError)
	right, rightWild := c.right.step(sample.Right, c.gap, c.travelError)
	*believed = hal.Travel{At: sample.At, Left: believed.Left + left, Right: believed.Right + right}
	c.judge(leftWild || rightWild)
}

// countCheck bounds one track's steps. It judges steps and not totals, so a count that jumps and stays there does no
// more harm than one that jumps and comes back.
type countCheck struct {
	perCount float64
	raw      hal.Counts
	// speed is that of the last step believed, in m/s, and unchanged is how long the count has stood since.
	speed     float64
	unchanged time.Duration
}

// step returns how far the count is believed to have moved. In place of a wild step, the track keeps its speed.
func (c *countCheck) step(raw hal.Counts, gap time.Duration, travelError float64) (counts hal.Counts, wild bool) {
	counts = raw - c.raw
	c.raw = raw
	// A busy kernel delivers edges late, all at once. After standingTime of that, the guard has stopped the tank.
	elapsed := gap + min(c.unchanged, standingTime)
	if counts == 0 {
		c.unchanged = elapsed
		return 0, false
	}
	moved := float64(counts) * c.perCount
	fastest := min(math.Abs(c.speed)+maxTrackAcceleration*gap.Seconds(), maxTrackSpeed)
	reach := fastest*elapsed.Seconds() + travelSlack + 2*travelError + 2*c.perCount
	if math.Abs(moved) <= reach {
		c.speed, c.unchanged = moved/max(elapsed, Period).Seconds(), 0
		return counts, false
	}
	if c.unchanged > 0 {
		return 0, true
	}
	return hal.Counts(math.Round(c.speed * min(gap, maxPause).Seconds() / c.perCount)), true
}
