package daemon

import (
	"context"
	"fmt"
	"math"

	"tankd/hal"
	"tankd/internal/quantity"
)

// Leg is a drive or a turn on the spot. Only one of the two is set.
type Leg struct {
	Ahead hal.Metres
	Turn  hal.Radians
}

// Move drives legs with a tank that is armed, as part of a task, taking the place where it stands for the origin.
// Even with an error, it returns where the tank is measured to be.
func (d *Daemon) Move(ctx context.Context, legs []Leg) (hal.Pose, error) {
	// A tank that ends farther off than this did not get there, whatever kept it.
	const missedBy, missedTurn = 0.05, 10 * math.Pi / 180
	var goal hal.Pose
	d.Rig.Place(goal)
	for i, leg := range legs {
		// Each leg starts from where the last should have ended, so that errors do not add up.
		plan := d.Rig.Model.Move(goal, leg.Ahead, d.Rig.SpeedLimit)
		if leg.Turn != 0 {
			plan = d.Rig.Model.Turn(goal, leg.Turn, d.Rig.SpeedLimit)
		}
		step, err := d.Rig.Do(ctx, plan)
		goal = plan.To
		at := step.State.Pose
		off, askew := math.Hypot(float64(at.X-goal.X), float64(at.Y-goal.Y)), math.Abs(float64(at.Heading-goal.Heading))
		if err == nil && (off > missedBy || askew > missedTurn) {
			err = fmt.Errorf("the tank ended %v and %v from its goal: free it, or check the tank figures in the configuration",
				quantity.Length(off), quantity.Angle(askew))
		}
		if err != nil {
			return d.Rig.Latest().State.Pose, fmt.Errorf("move %d: %w", i+1, err)
		}
	}
	return d.Rig.Latest().State.Pose, nil
}
