// Package inertial turns an IMU's three-axis readings into turn and tilt, however the chip is mounted.
package inertial

import (
	"math"
	"time"

	"tankd/hal"
)

// Vector is a reading along the chip's own x, y and z.
type Vector = [3]float64

// Along returns the part of v that lies along an axis of any length.
func Along(v, axis Vector) float64 { return dot(v, axis) / math.Sqrt(dot(axis, axis)) }

// Between returns the angle between two vectors, or 0 if either has no length.
func Between(a, b Vector) hal.Radians {
	lengths := math.Sqrt(dot(a, a) * dot(b, b))
	if lengths == 0 {
		return 0
	}
	return hal.Radians(math.Acos(max(-1, min(dot(a, b)/lengths, 1))))
}

func dot(a, b Vector) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

const (
	// LongestGap is the longest silence across which a rate is integrated. The guard has stopped the tank during a
	// longer one, so the gyro is taken to have read what it reads at rest.
	LongestGap = 250 * time.Millisecond
	// gravityLag smooths the rattle of the tracks, yet shows a fall well within the guard's 100 ms.
	gravityLag = 15 * time.Millisecond
	// restingSamples are the first ones, taken before anything can have been armed.
	restingSamples = 32
)

// Tracker accumulates samples into a hal.Rotation.
type Tracker struct {
	// Up is the direction, in the chip's axes, that points at the sky while the tank stands level.
	Up Vector
	// Rotation is the newest result.
	Rotation hal.Rotation
	// Gravity is the smoothed accelerometer reading.
	Gravity Vector

	samples int
	resting hal.RadiansPerSecond
}

// Add takes a sample: the rate of turn about Up, and the accelerometer's reading in any unit.
func (t *Tracker) Add(at time.Duration, rate hal.RadiansPerSecond, accel Vector) {
	gap, weight := at-t.Rotation.At, 1.0
	if t.samples > 0 && gap <= LongestGap {
		t.Rotation.Turned += hal.Radians(float64(rate+t.Rotation.Rate) / 2 * gap.Seconds())
		weight = -math.Expm1(-gap.Seconds() / gravityLag.Seconds())
	} else {
		t.Rotation.Turned += hal.Radians(float64(t.resting) * gap.Seconds())
	}
	if t.samples < restingSamples {
		t.samples++
		t.resting += (rate - t.resting) / hal.RadiansPerSecond(t.samples)
	}
	for i := range accel {
		t.Gravity[i] += weight * (accel[i] - t.Gravity[i])
	}
	t.Rotation.At, t.Rotation.Rate, t.Rotation.Tilt = at, rate, Between(t.Gravity, t.Up)
}
