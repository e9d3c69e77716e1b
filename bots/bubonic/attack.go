package bubonic

import (
	"math"

	"tankd/arena/rules"
	"tankd/bots"
)

// note keeps track of every tank seen, and makes the first one of a wipe the target.
func (b *bubonic) note(e bots.ScannedRobot) {
	const shuffle = 1 // a real tank at rest may still be nudged about by its leash
	if first, known := b.resting[e.Name]; !known || e.Velocity != 0 || first.Position.DistanceTo(e.Position) > shuffle {
		b.resting[e.Name] = e
	}
	if b.wiping && !b.sighted && (b.victim == "" || b.victim == e.Name) {
		b.sighted, b.target, b.enemyY = true, e, e.Position.Y
	}
}

func (b *bubonic) targetStopped() bool {
	return b.target.Tick-b.resting[b.target.Name].Tick >= stoppedAfter
}

// attack fires once at the first tank seen, or for as long as that tank stays stopped.
func (b *bubonic) attack() {
	for b.wipe() && b.targetStopped() {
		b.victim = b.target.Name
		b.shoot(rules.MaxPower)
		b.hit = false // no backtrack, since we are not moving
	}
	if b.victim = ""; b.sighted {
		b.shoot(b.power)
	}
}

// wipe swings the radar to and fro across the open half of the field until it sees a tank, and reports false if
// there and back again showed none.
func (b *bubonic) wipe() bool {
	b.wiping, b.sighted = true, false
	for ends := 0; ends < 3 && !b.sighted; {
		from := (b.RadarHeading() - b.inward).Relative()
		to := max(-90, min(from+b.sweep, 90))
		b.TurnRadarRight(to - from)
		if to.Abs() == 90 && to*b.sweep > 0 {
			b.sweep = -b.sweep
			ends++
		}
	}
	b.wiping = false
	return b.sighted
}

func (b *bubonic) shoot(power float64) {
	aim := lead(b.Field(), b.Position(), b.target, power)
	b.TurnGunRight((b.Position().HeadingTo(aim) - b.GunHeading()).Relative())
	b.DrawLine(b.Position(), aim, 0xff7043)
	b.Fire(power)
}

// lead is where a bullet from us meets a target that keeps its heading and speed, kept inside the field.
func lead(field bots.Field, us bots.Point, target bots.ScannedRobot, power float64) bots.Point {
	speed, v := rules.BulletSpeed(power), target.Velocity
	distance := us.DistanceTo(target.Position)
	// The flight time t solves |offset + velocity·t| = speed·t. A bullet outruns any tank, so one root is positive.
	receding := distance * v * (target.Heading - us.HeadingTo(target.Position)).Cos()
	excess := speed*speed - v*v
	flight := (receding + math.Sqrt(receding*receding+excess*distance*distance)) / excess
	return field.Clamp(target.Position.Project(target.Heading, v*flight), halfTank)
}
