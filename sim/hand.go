package sim

import (
	"time"

	"tankd/hal"
)

// hand is what a person is doing to the tank.
type hand struct {
	holding   bool
	tilt      hal.Radians
	pressing  bool
	twist     hal.Radians // each step
	stepsLeft int
}

func (h *hand) carry(pose hal.Pose) hal.Pose {
	if h.stepsLeft > 0 {
		h.stepsLeft--
		pose.Heading += h.twist
	}
	return pose
}

// Place puts the tank down at rest, without its sensors feeling the journey.
func (t *Tank) Place(pose hal.Pose) {
	t.pose, t.left.speed, t.right.speed = pose, 0, 0
	t.motion, t.accelerometer.last = motion{}, motion{}
}

// Hold grips the tank so that its tracks stall, or lets it go.
func (t *Tank) Hold(held bool) { t.hand.holding = held }

// Twist turns the hull by hand over the coming time. The gyro feels that, and the encoders do not.
func (t *Tank) Twist(by hal.Radians, over time.Duration) {
	t.hand.stepsLeft = max(1, int(over/step))
	t.hand.twist = by / hal.Radians(t.hand.stepsLeft)
}

// Tip leans the hull from upright.
func (t *Tank) Tip(tilt hal.Radians) { t.hand.tilt = tilt }

// Press holds the stop button down, or lets it go.
func (t *Tank) Press(pressed bool) { t.hand.pressing = pressed }
