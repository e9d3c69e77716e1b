package driven

import (
	"fmt"
	"math"

	"tankd/arena/rules"
	"tankd/control"
	"tankd/hal"
	"tankd/internal/field"
	"tankd/internal/quantity"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/plane"
)

func (b *Body) lost(s *loop.Step) bool {
	return s.State.Uncertainty > max(b.Scale.Allowance, b.toleratedUncertainty)
}

// recoverPosition has the tank put on its mark, unless its lidar finds it, and drives it back to where the game has
// it. The game waits, and its bot notices nothing.
func (b *Body) recoverPosition() (loop.Step, error) {
	if err := b.Rest(); err != nil {
		return loop.Step{}, err
	}
	found, err := b.awaitFix()
	if err != nil {
		return loop.Step{}, err
	}
	if found {
		return b.travel(b.goal)
	}
	b.PutBack++
	if err := b.Attendant(b.ctx, b.Scale.OnFloor(b.Scale.Mark)); err != nil {
		return loop.Step{}, err
	}
	step, err := b.travel(b.goal)
	// A corner is so far from the mark that an uncalibrated tank can use up its allowance in getting there. A little
	// more is tolerated, or it would never leave. That is safe, since the error there points between the two walls.
	b.toleratedUncertainty = min(1.1*step.State.Uncertainty, field.MostOverrun*b.Scale.Allowance)
	if err == nil && b.lost(&step) {
		err = fmt.Errorf("even straight from its mark the tank may be %v out, and the margin allows for %v: "+
			"run tankd calibrate, or widen floor.margin",
			quantity.Length(step.State.Uncertainty), quantity.Length(b.Scale.Allowance))
	}
	return step, err
}

// travel drives from wherever the tank stands to a pose. If its lidar stops it on the way, it tries a few ways round,
// and then leaves the leash to show where it is.
func (b *Body) travel(to hal.Pose) (loop.Step, error) {
	step, err := b.driveStraight(to)
	for _, aside := range [...]hal.Metres{0.5, -0.5, 1, -1, 0.5, -0.5} {
		at := step.State.Pose
		arrived := distanceBetween(at, to) <= hal.Metres(b.Scale.Leash.Distance)*b.Scale.Unit
		if err != nil || !b.hasLidar() || arrived {
			break
		}
		at.Heading = hal.Radians(plane.PositionOf(to).Minus(plane.PositionOf(at)).Angle())
		if round := plane.Compose(at, hal.Pose{Y: aside}); b.Scale.Outside(round) == 0 {
			_, err = b.driveStraight(round)
		}
		if err == nil {
			step, err = b.driveStraight(to)
		}
	}
	return step, err
}

// driveStraight drives in a straight line, which stays on the field.
func (b *Body) driveStraight(to hal.Pose) (loop.Step, error) {
	step, err := b.do(control.Plan{OpenLoop: true, Last: true})
	at := step.State.Pose
	drive := func(plan control.Plan) {
		if err == nil {
			step, err = b.do(plan)
			at = plan.To
		}
	}
	if distance := distanceBetween(at, to); distance > hal.Metres(b.Scale.Leash.Distance/2)*b.Scale.Unit {
		// Every degree turned adds to the gyro's error, so the tank reverses if that is the shorter turn.
		turn := rules.Relative(math.Atan2(float64(to.Y-at.Y), float64(to.X-at.X)) - float64(at.Heading))
		if math.Abs(turn) > math.Pi/2 {
			turn, distance = rules.Relative(turn+math.Pi), -distance
		}
		drive(b.Model.Turn(at, hal.Radians(turn), b.SpeedLimit))
		drive(b.Model.Move(at, distance, b.SpeedLimit))
	}
	if turn := rules.Relative(float64(to.Heading - at.Heading)); math.Abs(turn) > b.Scale.Leash.Angle/10 {
		drive(b.Model.Turn(at, hal.Radians(turn), b.SpeedLimit))
	}
	return step, err
}
