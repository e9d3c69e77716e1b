package control

import "tankd/hal"

// Fix is where something other than dead reckoning, such as a lidar, finds the tank to have been at the last step.
// The uncertainties are as in [State].
type Fix struct {
	Pose               hal.Pose
	Uncertainty        hal.Metres
	HeadingUncertainty hal.Radians
}

// Correct makes dead reckoning go on from a fix. Unlike [Controller.Place], it keeps the plan.
func (c *Controller) Correct(fix Fix) {
	position, heading := float64(fix.Uncertainty)/2, float64(fix.HeadingUncertainty)/2
	if !finitePose(fix.Pose) || !finite(position, heading) {
		c.guard.trip(NonFinite)
		return
	}
	c.estimator.place(fix.Pose)
	c.estimator.drift.positionVariance, c.estimator.drift.headingVariance = position*position, heading*heading
}
