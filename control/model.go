package control

import (
	"math"
	"time"

	"tankd/hal"
)

// Model is what the controller believes about its tank. Distances and speeds are over the ground, slip included.
type Model struct {
	Left, Right Track
	// Scrub is the extra voltage that a track needs to drag the hull round in a spin.
	Scrub hal.Volts
	// Width is the effective track width: the tracks' difference in speed over the rate of turn. Tracks skid, so it
	// is wider than a ruler says.
	Width hal.Metres
	// GyroScale is what the gyro reads for each radian really turned.
	GyroScale float64
	// Supply is the battery's voltage, where no monitor tells it.
	Supply hal.Volts
	// Delay is the time from ordering a duty to the motors having it.
	Delay time.Duration
	Doubt Doubt
	// Pivot is how far ahead of its middle the tank turns on the spot, which is where it balances. 0 means unknown.
	Pivot hal.Metres
}

// Track is one side of the tank.
type Track struct {
	Forward, Back Motor
	// PerCount is the distance for one count of the encoder.
	PerCount hal.Metres
}

// Motor drives a track in one direction: volts = KS·sign(speed) + KV·speed + KA·acceleration.
type Motor struct {
	// DeadBand is the voltage that breaks a standing track free.
	DeadBand, KS hal.Volts
	KV           float64 // V s/m
	KA           float64 // V s²/m
}

// Doubt is how wrong a model may be, as standard deviations of relative errors. It sets how fast the estimate's
// uncertainty grows, and how hard the tracker dares to correct.
type Doubt struct {
	// Distance is the error in distance driven, and Reverse the part of it that changes sign when driving backward.
	Distance, Reverse float64
	// Turn is the error in GyroScale.
	Turn float64
	// Motors is the error in the motors' figures.
	Motors float64
}

func (k *Track) motor(direction float64) *Motor {
	if direction < 0 {
		return &k.Back
	}
	return &k.Forward
}

// volts is what the track needs for a speed and an acceleration, apart from scrub.
func (k *Track) volts(speed, acceleration float64) float64 {
	m := k.motor(speed)
	return float64(m.KS)*sign(speed) + m.KV*speed + m.KA*acceleration
}

// volts is what both tracks need for their speeds and accelerations.
func (m *Model) volts(speed, acceleration sides) sides {
	scrub := float64(m.Scrub) * speed.spinShare()
	return sides{
		m.Left.volts(speed.left, acceleration.left) - scrub,
		m.Right.volts(speed.right, acceleration.right) + scrub,
	}
}

// gain is the speed that a volt adds in dt seconds. Back EMF grows during the step, and allowing for that keeps even
// a step longer than the time constant stable.
func (m *Motor) gain(dt float64) float64 { return dt / (m.KA + m.KV*dt/2) }

// rolled is the track's speed dt seconds on, under a force in volts that friction has yet to be taken from.
func (k *Track) rolled(speed, force, dt float64) float64 {
	m := k.motor(speed)
	gain := m.gain(dt)
	stopsWithinStep := math.Abs(speed) < float64(m.KS)*gain/2
	if stopsWithinStep {
		m = k.motor(force)
		if math.Abs(force) <= float64(m.DeadBand) {
			return 0
		}
		return speed + (force-math.Copysign(float64(m.KS), force))*m.gain(dt)
	}
	next := speed + (force-float64(m.KS)*sign(speed))*gain
	if next*speed < 0 && math.Abs(force) <= float64(m.DeadBand) {
		return 0
	}
	return next
}

// rolled is the tracks' speeds dt seconds on, under the given volts. It is the inverse of [Model.volts].
func (m *Model) rolled(speed, volts sides, dt float64) sides {
	left, right := m.Left.motor(speed.left), m.Right.motor(speed.right)
	effort := sides{volts.left - left.KV*speed.left, volts.right - right.KV*speed.right}
	gain := left.gain(dt)
	unhindered := sides{speed.left + effort.left*gain, speed.right + effort.right*right.gain(dt)}
	// Scrub is friction: it can end a turn, but never start one the other way.
	scrub := clamp(float64(m.Scrub)*unhindered.spinShare(), math.Abs(unhindered.turn())/gain)
	return sides{m.Left.rolled(speed.left, effort.left+scrub, dt), m.Right.rolled(speed.right, effort.right-scrub, dt)}
}

// Roll is the tracks' speeds a short time on, under the given voltages. It is the prediction that the controller
// makes, so a model fitted through it errs least where it is used.
func (m *Model) Roll(
	left, right hal.MetresPerSecond, leftVolts, rightVolts hal.Volts, dt time.Duration,
) (nextLeft, nextRight hal.MetresPerSecond) {
	speed, volts := sides{float64(left), float64(right)}, sides{float64(leftVolts), float64(rightVolts)}
	next := m.rolled(speed, volts, float64(dt)*1e-9)
	return hal.MetresPerSecond(next.left), hal.MetresPerSecond(next.right)
}

// inertia is the mean KA, and timeConstant the mean time that a track takes to follow its voltage, in seconds.
func (m *Model) inertia() float64 { return (m.Left.Forward.KA + m.Right.Forward.KA) / 2 }
func (m *Model) timeConstant() float64 {
	return (m.Left.Forward.KA + m.Right.Forward.KA) / (m.Left.Forward.KV + m.Right.Forward.KV)
}

// Demand is a motion asked of a tank, by magnitude.
type Demand struct {
	Speed    hal.MetresPerSecond
	TurnRate hal.RadiansPerSecond
	// SpeedChange and TurnRateChange are to be gained within the time In, which is 0 for steady motion.
	SpeedChange    hal.MetresPerSecond
	TurnRateChange hal.RadiansPerSecond
	In             time.Duration
}

// Duty is the power that a demand takes from the harder-worked track, whichever way the tank drives and turns.
func (m Model) Duty(d Demand) hal.Duty {
	arm := float64(m.Width) / 2
	var gain, turnGain, most float64
	if d.In > 0 {
		gain, turnGain = float64(d.SpeedChange)/d.In.Seconds(), float64(d.TurnRateChange)*arm/d.In.Seconds()
	}
	for _, way := range [...]struct{ ahead, turn float64 }{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
		volts := m.volts(
			mix(way.ahead*float64(d.Speed), way.turn*float64(d.TurnRate)*arm),
			mix(way.ahead*gain, way.turn*turnGain))
		most = max(most, math.Abs(volts.left), math.Abs(volts.right))
	}
	return hal.Duty(most / float64(m.Supply))
}
