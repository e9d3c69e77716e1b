package control

// Remodel makes the controller believe another model, as calibration does while it learns. It ends any plan, and
// keeps the pose, the gyro's bias and whether the tank is armed. The tank should be at rest.
func (c *Controller) Remodel(model Model) {
	old, tuning := c.estimator, tune(model, c.setup)
	c.estimator = newEstimator(model, c.setup, tuning)
	c.estimator.bias, c.estimator.pose = old.bias, old.pose
	c.estimator.floor = old.floor
	c.tracker = tracker{model: model, tuning: tuning, target: old.pose}
	c.phase = unplanned

	// The odometry starts afresh, from the gyro's last sample.
	last := c.guard.motion.last
	c.guard.motion = newMotion(model, c.setup)
	c.guard.motion.last = last
	c.guard.motion.strayTurn.last.sides = c.guard.motion.travel(c.plausibility.believed.Travel)
	c.guard.collision = newCollision(model, c.setup)
	c.plausibility.useModel(model)
}
