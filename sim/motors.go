package sim

import (
	"math"
	"math/rand/v2"

	"tankd/hal"
)

// power is what the bridge gives the motors. Enabled at duty 0 it shorts them, which brakes; disabled, they coast.
type power struct {
	left, right hal.Duty
	enabled     bool
}

type track struct {
	Track
	speed, travel  float64 // of the track's own surface, as an encoder sees it
	friction, slip wander
}

func newTrack(figures Track, random *rand.Rand) track {
	// Floors and tracks are uneven over about half a second of travel.
	const lasts = 0.5
	return track{Track: figures, friction: newWander(0.05, lasts, random), slip: newWander(0.01, lasts, random)}
}

func (k *track) groundSpeed() float64 { return k.speed * (1 - k.Slip - k.slip.value) }

func (k *track) motor(direction float64) *Motor {
	if direction < 0 {
		return &k.Back
	}
	return &k.Forward
}

// effort is the voltage left to make torque, once the motor's own back EMF is taken from what it is given.
func (k *track) effort(duty hal.Duty, supply hal.Volts, enabled bool) float64 {
	if !enabled {
		return 0
	}
	return float64(duty)*float64(supply) - k.motor(k.speed).KV*k.speed
}

// unhindered is the speed that one step would give if nothing rubbed.
func (k *track) unhindered(effort float64) float64 {
	return k.speed + effort/k.Forward.KA*stepSeconds
}

// push changes the track's speed under a force, in volts, that friction has yet to be taken from: its own, and what
// the floor adds.
func (k *track) push(force, floorFriction float64) {
	direction := k.speed
	if direction == 0 {
		direction = force
	}
	motor, roughness := k.motor(direction), 1+k.friction.value
	if k.speed == 0 && math.Abs(force) <= (float64(motor.DeadBand)+floorFriction)*roughness {
		return
	}
	friction := (float64(motor.KS) + floorFriction) * roughness
	k.speed += (force - math.Copysign(friction, direction)) / motor.KA * stepSeconds
	if k.speed*direction < 0 {
		k.speed = 0 // a track stops before it reverses, and stiction takes hold
	}
}

// accelerate steps both motors, and returns the amperes that they draw from the battery.
func (t *Tank) accelerate(p power, under footing) float64 {
	for _, k := range [...]*track{&t.left, &t.right} {
		k.friction.step(t.random)
		k.slip.step(t.random)
	}
	left := t.left.effort(p.left, t.battery.volts, p.enabled)
	right := t.right.effort(p.right, t.battery.volts, p.enabled)

	roughness := 1 + (t.left.friction.value+t.right.friction.value)/2
	scrub := float64(t.chassis.Scrub) * t.ground.Grip / usualGrip * roughness
	scrub *= spinShare(t.left.unhindered(left), t.right.unhindered(right))
	weight := t.chassis.weightVolts()
	floorFriction := under.drag * weight
	if t.motion.blocked {
		// The tracks slide over their whole length, which leaves no friction to resist a turn as well.
		scrub, floorFriction = 0, floorFriction+t.ground.Grip*weight
	}
	leftForce, rightForce := left+scrub, right-scrub
	if t.left.speed == 0 && t.right.speed == 0 {
		// Scrub is friction: it can hold a standing tank, but never start it.
		leftForce, rightForce = noMoreThan(leftForce, left), noMoreThan(rightForce, right)
	}
	t.left.push(leftForce-under.climb*weight, floorFriction)
	t.right.push(rightForce-under.climb*weight, floorFriction)
	return (left*float64(p.left) + right*float64(p.right)) / t.chassis.WindingOhms
}

// spinShare is 0 for driving straight and ±1 for a spin on the spot. The tighter a turn, the more of the tracks'
// sliding is sideways, and so the more of their friction opposes it.
func spinShare(left, right float64) float64 {
	if left == right {
		return 0
	}
	return (right - left) / 2 / max(math.Abs(left), math.Abs(right))
}

// noMoreThan limits x to the range from 0 to limit, whatever the sign of limit.
func noMoreThan(x, limit float64) float64 {
	return max(min(0, limit), min(x, max(0, limit)))
}
