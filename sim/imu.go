package sim

import (
	"math"
	"math/rand/v2"

	"tankd/hal"
)

// Noise is stated for 100 samples a second. The IMU samples twice as fast, so one sample has √2 times as much.
const (
	// A real MPU-6050 at rest shows 0.113 degrees a second, and about 4 mg.
	restingRateNoise  = 0.12 * degree * math.Sqrt2
	restingAccelNoise = 0.004 * gravity * math.Sqrt2
	// The vibration of a spin is from owners' captures of a Waveshare base. Half as much on a straight is an estimate.
	spinRateNoise  = 2 * degree * math.Sqrt2
	spinAccelNoise = 0.12 * gravity * math.Sqrt2
	straightShare  = 0.5
)

// vibration is how hard the tracks shake the hull: 0 at rest, and 1 in a spin.
func vibration(left, right float64) float64 {
	if left == 0 && right == 0 {
		return 0
	}
	return straightShare + (1-straightShare)*math.Abs(spinShare(left, right))
}

type gyro struct {
	bias, scale  float64
	drift        wander
	rate, turned float64
}

func newGyro(chassis Chassis, random *rand.Rand) gyro {
	// The bias follows the chip's temperature, over minutes.
	return gyro{bias: float64(chassis.GyroBias), scale: chassis.GyroScale, drift: newWander(0.005*degree, 120, random)}
}

func (g *gyro) sample(trueRate, vibration float64, random *rand.Rand) {
	g.drift.step(random)
	noise := noiseOf(restingRateNoise, vibration*spinRateNoise) * random.NormFloat64()
	g.rate = trueRate*g.scale + g.bias + g.drift.value + noise
	g.turned += g.rate * stepSeconds
}

// noiseOf is the standard deviation of two independent noises together.
func noiseOf(a, b float64) float64 { return math.Sqrt(a*a + b*b) }

// accelerometer is glued on as a hobbyist would: facing any way, and a few centimetres from the middle.
type accelerometer struct {
	// facingSin and facingCos are of the angle from the hull's front to the chip's X.
	facingSin, facingCos float64
	// ahead is how far it is in front of the point that the hull turns about.
	ahead float64
	// offsetX and offsetY are what it reads when level.
	offsetX, offsetY float64

	last   motion
	sample hal.Acceleration
}

func newAccelerometer(chassis Chassis, random *rand.Rand) accelerometer {
	const mostOffset = 0.05 * gravity // by the MPU-6050's data sheet
	a := accelerometer{
		ahead:   0.03 - float64(chassis.CentreOfMass),
		offsetX: mostOffset * (2*random.Float64() - 1),
		offsetY: mostOffset * (2*random.Float64() - 1),
	}
	a.facingSin, a.facingCos = math.Sincos(2 * math.Pi * random.Float64())
	return a
}

func (a *accelerometer) feel(m motion, under footing, tilt hal.Radians, vibration float64, random *rand.Rand) {
	ahead := (m.speed-a.last.speed)/stepSeconds - m.turnRate*m.turnRate*a.ahead + gravity*under.pitch
	leftward := m.speed*m.turnRate + (m.turnRate-a.last.turnRate)/stepSeconds*a.ahead + gravity*under.roll
	up := gravity
	if tilt != 0 {
		sin, cos := math.Sincos(float64(tilt))
		leftward, up = leftward+gravity*sin, gravity*cos
	}
	a.last = m

	noise := noiseOf(restingAccelNoise, vibration*spinAccelNoise)
	x := ahead*a.facingCos + leftward*a.facingSin + a.offsetX + noise*random.NormFloat64()
	y := leftward*a.facingCos - ahead*a.facingSin + a.offsetY + noise*random.NormFloat64()
	a.sample.X = hal.MetresPerSecondSquared(x)
	a.sample.Y = hal.MetresPerSecondSquared(y)
	a.sample.Z = hal.MetresPerSecondSquared(up + noise*random.NormFloat64())
	a.sample.GainedX += hal.MetresPerSecond(x * stepSeconds)
	a.sample.GainedY += hal.MetresPerSecond(y * stepSeconds)
}
