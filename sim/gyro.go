package sim

import (
	"math"
	"math/rand/v2"
)

// Noise is stated for 100 samples a second. The gyro samples twice as fast, so one sample has √2 times as much.
const (
	// A real MPU-6050 at rest shows 0.113 degrees a second.
	restingNoise = 0.12 * degree * math.Sqrt2
	vibration    = 1 * degree * math.Sqrt2
)

type gyro struct {
	bias, scale  float64
	drift        wander
	rate, turned float64
}

func newGyro(chassis Chassis, random *rand.Rand) gyro {
	// The bias follows the chip's temperature, over minutes.
	return gyro{bias: float64(chassis.GyroBias), scale: chassis.GyroScale, drift: newWander(0.005*degree, 120, random)}
}

func (g *gyro) sample(trueRate float64, driving bool, random *rand.Rand) {
	g.drift.step(random)
	g.rate = trueRate*g.scale + g.bias + g.drift.value + restingNoise*random.NormFloat64()
	if driving {
		g.rate += vibration * random.NormFloat64()
	}
	g.turned += g.rate * stepSeconds
}
