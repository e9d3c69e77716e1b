package bubonic

import (
	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/internal/ink"
	"tankd/bots/targeting"
)

// gunsByEnemy lasts for the battle, because some guns learn.
type gunsByEnemy map[string]targeting.Gun

// note keeps track of every tank seen, and makes the first one of a wipe the target.
func (b *bubonic) note(e bots.ScannedRobot) {
	shuffle := 1.0
	if _, onFloor := b.Sensors(); onFloor {
		// A real tank at rest is still nudged about by its leash, and a lidar's idea of a distant box wavers.
		shuffle = rules.TankSize / 2
	}
	if first, known := b.resting[e.Name]; !known || e.Velocity != 0 || first.Position.DistanceTo(e.Position) > shuffle {
		b.resting[e.Name] = e
	}
	if b.guns[e.Name] == nil {
		b.guns[e.Name] = b.newGun()
	}
	b.guns[e.Name].Watch(b.scene(e, b.power))
	if b.wiping && !b.sighted && (b.victim == "" || b.victim == e.Name) {
		b.sighted, b.target, b.enemyY = true, e, e.Position.Y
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
		b.victim = b.target.Name
		b.shoot(targeting.HeadOn{}, rules.MaxPower)
		b.hit = false // no backtrack, since we are not moving
	}
	if b.sighted && b.looksTwice {
		b.lookAgain()
	}
	if b.victim = ""; b.sighted {
		b.shoot(b.guns[b.target.Name], b.power)
	}
}

// wipe swings the radar to and fro across the open half of the field until it sees a tank, and reports false if
// there and back again showed none.
func (b *bubonic) wipe() bool {
	strokes := 3 // the first is only part of one
	if b.narrow > 0 && b.Others() == 1 && b.target.Name != "" {
		b.narrowWiper()
		strokes *= 2 // it takes some to widen again
	}
	b.wiping, b.sighted = true, false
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
		ink.Shot(b.SimpleTank, rules.BulletSpeed(power), b.target.Distance)
	}
	b.Fire(power)
}
