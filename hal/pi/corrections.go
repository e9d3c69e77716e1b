package pi

import "tankd/hal"

// signed applies the inversions to a pair that is in the order of the tank's own tracks.
func signed[T hal.Duty | hal.Counts](s Sides, left, right T) (T, T) {
	if s.InvertLeft {
		left = -left
	}
	if s.InvertRight {
		right = -right
	}
	return left, right
}

// tracks applies the motors' corrections, and has a HAT's bus write each order at once.
type tracks struct {
	wired hal.Tracks
	sides Sides
	flush func()
}

func (t tracks) Drive(left, right hal.Duty) error {
	defer t.flush()
	left, right = signed(t.sides, left, right)
	if t.sides.Swap {
		left, right = right, left
	}
	return t.wired.Drive(left, right)
}

func (t tracks) Halt() error {
	defer t.flush()
	return t.wired.Halt()
}

type encoders struct {
	wired hal.Encoders
	sides Sides
}

func (e encoders) Travel() (hal.Travel, error) {
	t, err := e.wired.Travel()
	if e.sides.Swap {
		t.Left, t.Right = t.Right, t.Left
	}
	t.Left, t.Right = signed(e.sides, t.Left, t.Right)
	return t, err
}

type invertedGyro struct{ wired hal.Gyro }

func (g invertedGyro) Rotation() (hal.Rotation, error) {
	r, err := g.wired.Rotation()
	r.Rate, r.Turned = -r.Rate, -r.Turned
	return r, err
}

// turret has the bus write a halt at once. Aim can wait for the next poll: a servo listens only every 20 ms.
type turret struct {
	hal.Turret
	flush func()
}

func (t turret) Halt() error {
	defer t.flush()
	return t.Turret.Halt()
}
