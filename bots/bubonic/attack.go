package bubonic

import (
	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/internal/overlay"
	"tankd/bots/targeting"
)

// gunsByEnemy lasts for the battle, because some guns learn.
type gunsByEnemy map[string]targeting.Gun

// recordSighting keeps track of every tank seen, and makes the first one of a wipe the target.
func (b *bubonic) recordSighting(e bots.ScannedRobot) {
	restTolerance := 1.0
	if _, onFloor := b.Sensors(); onFloor {
		// The position of a real tank at rest still shifts a little, and so does a lidar's fix on a distant box.
		restTolerance = rules.TankSize / 2
	}
	first, known := b.resting[e.Name]
	moved := e.Velocity != 0 || first.Position.DistanceTo(e.Position) > restTolerance
	if !known || moved {
		b.resting[e.Name] = e
	}
	if b.guns[e.Name] == nil {
		b.guns[e.Name] = b.newGun()
	}
	b.guns[e.Name].Watch(b.scene(e, b.power))
	wanted := b.soughtName == "" || b.soughtName == e.Name
	if b.wiping && !b.sighted && wanted {
		b.sighted = true
		b.target = e
		b.enemyY = e.Position.Y
	}
}

func (b *bubonic) scene(target bots.ScannedRobot, power float64) targeting.Scene {
	return targeting.Scene{Field: b.Field(), Round: b.Round(), Target: target, From: b.Position(), Power: power}
}

func (b *bubonic) targetStopped() bool {
	return b.target.Tick-b.resting[b.target.Name].Tick >= stoppedAfter
}

// attack fires once at the first tank seen, or for as long as that tank stays stopped.
func (b *bubonic) attack() {
	for b.wipe() && b.targetStopped() {
		b.soughtName = b.target.Name
		b.shoot(targeting.HeadOn{}, rules.MaxPower)
		b.hit = false // no backtrack, since we are not moving
	}
	if b.sighted && b.looksTwice {
		b.lookAgain()
	}
	b.soughtName = ""
	if b.sighted {
		b.shoot(b.guns[b.target.Name], b.power)
	}
}

// wipe swings the radar to and fro across the open half of the field until it sees a tank, and reports false if
// there and back again showed none.
func (b *bubonic) wipe() bool {
	strokes := 3 // the first is only part of one
	seenOnlyEnemy := b.Others() == 1 && b.target.Name != ""
	if b.narrow > 0 && seenOnlyEnemy {
		b.narrowWiper()
		strokes *= 2 // it takes some to widen again
	}
	b.wiping = true
	b.sighted = false
	for strokes > 0 && !b.sighted {
		turn, end := b.wiper.Next(b.RadarHeading())
		b.TurnRadarRight(turn)
		if end {
			strokes--
		}
	}
	b.wiping = false
	return b.sighted
}

func (b *bubonic) shoot(gun targeting.Gun, power float64) {
	aim := gun.Aim(b.scene(b.target, power))
	b.TurnGunRight((aim - b.GunHeading()).Relative())
	if b.GunHeat() == 0 {
		overlay.Shot(b.SimpleTank, rules.BulletSpeed(power), b.target.Distance)
	}
	b.Fire(power)
}
