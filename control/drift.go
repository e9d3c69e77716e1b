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
	// A tank balances within about this of its middle, and a measured balance point is about this wrong.
	unknownPivot, measuredPivot = 0.009, 0.003
	// Skidding tracks slide downhill. On MuJoCo that is 0.09 m on carpet and 0.32 m on tile, for each radian turned
	// and each radian of slope. The floor is not known, so twice this standard deviation reaches to tile.
	slidePerRadian = 0.15
)

// drift bounds how far dead reckoning has strayed since the tank was placed.
//
// The errors that matter most are constant ones, and what they do depends on the path: a wrong distance scale cancels
// on the way home, while a wrong gyro scale grows with every lap in one direction. So drift keeps, for each, the
// displacement that one standard deviation of it would have caused, and a covariance for the errors that are random.
type drift struct {
	doubt      Doubt
	perMetre   float64
	pivotDoubt float64
	// runawaySpeed is how much faster than its model a tank without encoders rolls, for each radian of slope.
	runawaySpeed float64

	byDistance, byReverse, byTurn, byBias, byPivot vector
	turnError, biasError                           float64 // of the heading
	// perSlope is how far downhill a slope of one radian would have taken the tank. The slope may be found later.
	perSlope float64

	headingVariance, positionVariance float64
	covariance                        vector // of position with heading
}

func newDrift(model *Model, setup Setup) drift {
	d := drift{
		doubt: model.Doubt, perMetre: slipWalk, pivotDoubt: unknownPivot,
		headingVariance: placingAngle * placingAngle, positionVariance: placingDistance * placingDistance,
	}
	d.positionVariance += float64(setup.TravelError*setup.TravelError) / 4
	if model.Pivot != 0 {
		d.pivotDoubt = measuredPivot
	}
	if !setup.Encoders {
		d.perMetre += frictionWalk
		// Scrub is about a third of the voltage that would lift the tank, and half of all driving is across the slope.
		d.runawaySpeed = 3 * float64(model.Scrub) / model.Left.Forward.KV / 2
	}
	return d
}

func (d *drift) grow(facing vector, distance, turned, dt, biasDoubt float64) {
	d.turnError += d.doubt.Turn * turned
	d.biasError += biasDoubt * dt
	d.byPivot = d.byPivot.plus(facing.leftward(), d.pivotDoubt*turned)
	if distance == 0 {
		return
	}
	step := vector{}.plus(facing, distance)
	sideways := step.leftward()
	d.byDistance = d.byDistance.plus(step, d.doubt.Distance)
	d.byReverse = d.byReverse.plus(step, d.doubt.Reverse*sign(distance))
	d.byTurn = d.byTurn.plus(sideways, d.turnError)
	d.byBias = d.byBias.plus(sideways, d.biasError)

	fromHeading := 2*d.covariance.dot(sideways) + d.headingVariance*distance*distance
	d.positionVariance += fromHeading + d.perMetre*math.Abs(distance)
	d.covariance = d.covariance.plus(sideways, d.headingVariance)
	d.headingVariance += headingWalk * headingWalk * dt
}

// exposeToSlope takes a step under power.
func (d *drift) exposeToSlope(turned, dt float64) {
	d.perSlope += slidePerRadian*math.Abs(turned) + d.runawaySpeed*dt
}

// angle is twice the root-mean-square error in heading.
func (d *drift) angle() hal.Radians {
	return hal.Radians(2 * math.Sqrt(d.headingVariance+d.turnError*d.turnError+d.biasError*d.biasError))
}

// radius is twice the root-mean-square error in position, on a floor with some slope.
func (d *drift) radius(slope hal.Radians) hal.Metres {
	slid := d.perSlope * float64(slope)
	variance := d.positionVariance + slid*slid
	for _, by := range [...]vector{d.byDistance, d.byReverse, d.byTurn, d.byBias, d.byPivot} {
		variance += by.dot(by)
	}
	return hal.Metres(2 * math.Sqrt(max(0, variance)))
}
