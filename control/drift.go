package control

import (
	"math"

	"tankd/hal"
)

const (
	// A person puts a tank on its mark about this well.
	placingDistance, placingAngle = 0.005, 1 * degree
	// Vibration of 1 degree a second, at 100 samples a second, walks the heading by this much in a second.
	headingWalk = 0.1 * degree
	// The variance that each metre adds to the distance, in m²: from slip that wanders, and, with only the motor model
	// to go by, from friction that wanders.
	slipWalk, frictionWalk = 1e-5, 6e-5
)

type vector struct{ x, y float64 }

func (v vector) plus(u vector, times float64) vector { return vector{v.x + u.x*times, v.y + u.y*times} }
func (v vector) dot(u vector) float64                { return v.x*u.x + v.y*u.y }

// drift bounds how far dead reckoning has strayed since the tank was placed.
//
// The errors that matter most are constant ones, and what they do depends on the path: a wrong distance scale cancels
// on the way home, while a wrong gyro scale grows with every lap in one direction. So drift keeps, for each, the
// displacement that one standard deviation of it would have caused, and a covariance for the errors that are random.
type drift struct {
	doubt    Doubt
	perMetre float64

	byDistance, byReverse, byTurn, byBias vector
	turnError, biasError                  float64 // of the heading

	headingVariance, positionVariance float64
	covariance                        vector // of position with heading
}

func newDrift(doubt Doubt, encoders bool) drift {
	d := drift{
		doubt: doubt, perMetre: slipWalk,
		headingVariance: placingAngle * placingAngle, positionVariance: placingDistance * placingDistance,
	}
	if !encoders {
		d.perMetre += frictionWalk
	}
	return d
}

func (d *drift) grow(step vector, distance, turned, dt, biasDoubt float64) {
	d.turnError += d.doubt.Turn * turned
	d.biasError += biasDoubt * dt
	if distance == 0 {
		return
	}
	sideways := vector{-step.y, step.x}
	d.byDistance = d.byDistance.plus(step, d.doubt.Distance)
	d.byReverse = d.byReverse.plus(step, d.doubt.Reverse*sign(distance))
	d.byTurn = d.byTurn.plus(sideways, d.turnError)
	d.byBias = d.byBias.plus(sideways, d.biasError)

	d.positionVariance += 2*d.covariance.dot(sideways) + d.headingVariance*distance*distance + d.perMetre*math.Abs(distance)
	d.covariance = d.covariance.plus(sideways, d.headingVariance)
	d.headingVariance += headingWalk * headingWalk * dt
}

// angle is twice the root-mean-square error in heading.
func (d *drift) angle() hal.Radians {
	return hal.Radians(2 * math.Sqrt(d.headingVariance+d.turnError*d.turnError+d.biasError*d.biasError))
}

// radius is twice the root-mean-square error in position.
func (d *drift) radius() hal.Metres {
	variance := d.positionVariance
	for _, by := range [...]vector{d.byDistance, d.byReverse, d.byTurn, d.byBias} {
		variance += by.dot(by)
	}
	return hal.Metres(2 * math.Sqrt(max(0, variance)))
}
