package accuracy

import (
	"math"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/sim"
)

// baseline drives one move from rest to rest as rovers without a gyro do, given the distance that each track must run.
// It gets the chassis's calibrated model, which is the best that tuning its constants by hand could give it.
type baseline func(tank *sim.Tank, model control.Model, left, right float64)

func (b baseline) errors(chassis uint64, model control.Model, seed uint64) Errors {
	arm := float64(model.Width) / 2
	errs, _ := driveTasks(func(moves []move) (hal.Pose, error) {
		seed++
		tank := sim.New(sim.Numbered(chassis), seed)
		for _, m := range moves {
			b(tank, model, float64(m.ahead)-float64(m.turn)*arm, float64(m.ahead)+float64(m.turn)*arm)
			hold(tank, 0, 0, time.Second)
		}
		return tank.Pose(), nil
	})
	return errs
}

func hold(tank *sim.Tank, left, right float64, lasts time.Duration) {
	clamp := func(duty float64) hal.Duty { return hal.Duty(max(-1, min(duty, 1))) }
	_ = tank.Devices().Tracks.Drive(clamp(left), clamp(right)) // in range, so not refused
	tank.Advance(lasts)
}

// cruise is how long a move takes on a share of the spare power, and the duties that hold its speed.
func cruise(m control.Model, left, right, share float64) (seconds float64, duties [2]float64) {
	var scrub hal.Volts
	if left != right {
		scrub = m.Scrub
	}
	speed := share * float64(m.Supply-m.Left.Forward.KS-scrub) / m.Left.Forward.KV
	duty := func(track control.Track, way float64) float64 {
		motor := track.Forward
		if way < 0 {
			motor = track.Back
		}
		return math.Copysign(float64(motor.KS+scrub)+motor.KV*speed, way) / float64(m.Supply)
	}
	return math.Abs(left) / speed, [2]float64{duty(m.Left, left), duty(m.Right, right)}
}

// timed gives each track a set power for as long as the distance should take.
func timed(tank *sim.Tank, model control.Model, left, right float64) {
	seconds, duties := cruise(model, left, right, 0.7)
	hold(tank, duties[0], duties[1], time.Duration(seconds*float64(time.Second)))
}

// encoderPID has each track follow its own ramp of counts.
func encoderPID(tank *sim.Tank, model control.Model, left, right float64) {
	const kP, kI, kD, settling = 30, 60, 1.5, 2.0 // in duty, metres and seconds
	dt := control.Period.Seconds()
	lasts, _ := cruise(model, left, right, 0.5)
	encoders := tank.Devices().Encoders
	start, _ := encoders.Travel() // simulated encoders cannot fail
	var sum, last, duty [2]float64
	for t := 0.0; t < lasts+settling; t += dt {
		now, _ := encoders.Travel()
		done := min(1, t/lasts)
		for i, off := range [2]float64{
			left*done - float64(now.Left-start.Left)*float64(model.Left.PerCount),
			right*done - float64(now.Right-start.Right)*float64(model.Right.PerCount),
		} {
			sum[i] = max(-1, min(sum[i]+kI*off*dt, 1))
			duty[i] = kP*off + sum[i] + kD*(off-last[i])/dt
			last[i] = off
		}
		hold(tank, duty[0], duty[1], control.Period)
	}
}
