package accuracy

import (
	"math"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/sim"
)

// The baselines drive as uncalibrated rovers commonly do. Both know the chassis's true spacing and sprocket, and take
// the skid of a typical tank.

// baseline drives one move from rest to rest, given the distance that it believes each track must run.
type baseline func(tank *sim.Tank, chassis sim.Chassis, left, right float64)

func (b baseline) errors(number, seed uint64) Errors {
	chassis := sim.Numbered(number)
	arm := sim.Typical().Skid * float64(chassis.Spacing) / 2
	errs, _ := driveTasks(func(moves []move) (hal.Pose, error) {
		seed++
		tank := sim.New(chassis, seed)
		for _, m := range moves {
			b(tank, chassis, float64(m.ahead)-float64(m.turn)*arm, float64(m.ahead)+float64(m.turn)*arm)
			hold(tank, 0, 0, time.Second)
		}
		return tank.Pose(), nil
	})
	return errs
}

func hold(tank *sim.Tank, left, right float64, lasts time.Duration) {
	_ = tank.Devices().Tracks.Drive(hal.Duty(max(-1, min(left, 1))), hal.Duty(max(-1, min(right, 1)))) // in range, so not refused
	tank.Advance(lasts)
}

// steadySpeed is what a data sheet with the chassis's true figures would promise at a duty.
func steadySpeed(chassis sim.Chassis, duty float64, spinning bool) float64 {
	left, right := chassis.Left.Forward, chassis.Right.Forward
	friction := (left.KS + right.KS) / 2
	if spinning {
		friction += chassis.Scrub
	}
	return (duty*float64(chassis.Battery) - float64(friction)) / ((left.KV + right.KV) / 2)
}

// timed gives a set power for as long as the distance should take.
func timed(tank *sim.Tank, chassis sim.Chassis, left, right float64) {
	const duty = 0.8
	seconds := math.Abs(left) / steadySpeed(chassis, duty, left != right)
	hold(tank, math.Copysign(duty, left), math.Copysign(duty, right), time.Duration(seconds*float64(time.Second)))
}

// encoderPID has each track follow its own ramp of counts.
func encoderPID(tank *sim.Tank, chassis sim.Chassis, left, right float64) {
	const kP, kI, kD, settling = 30, 60, 1.5, 2.0 // in duty, metres and seconds
	dt, perCount := control.Period.Seconds(), math.Pi*float64(chassis.Sprocket)/chassis.CountsPerTurn
	lasts := math.Abs(left) / (steadySpeed(chassis, 1, left != right) / 2)
	encoders := tank.Devices().Encoders
	start, _ := encoders.Travel() // simulated encoders cannot fail
	var sum, last, duty [2]float64
	for t := 0.0; t < lasts+settling; t += dt {
		now, _ := encoders.Travel()
		done := min(1, t/lasts)
		for i, off := range [2]float64{left*done - float64(now.Left-start.Left)*perCount, right*done - float64(now.Right-start.Right)*perCount} {
			sum[i] = max(-1, min(sum[i]+kI*off*dt, 1))
			duty[i], last[i] = kP*off+sum[i]+kD*(off-last[i])/dt, off
		}
		hold(tank, duty[0], duty[1], control.Period)
	}
}
