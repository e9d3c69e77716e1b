// Package targeting holds guns: ways to choose the heading of a shot.
//
// Every gun's zero value is ready to use. Keep one that learns in [bots.Memory], so that it lasts from round to
// round. A gun follows one enemy at a time, so in a melee keep one for each name.
package targeting

import (
	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/internal/overlay"
)

const halfTank = rules.TankSize / 2

// Gun aims.
type Gun interface {
	// Watch is for every sighting, in order, whether or not a shot will follow.
	Watch(Scene)
	// Aim returns the heading for a shot. The scene is of the sighting last watched.
	Aim(Scene) bots.Angle
}

// Scene is a sighting, and the shot that might answer it in the next tick, once the gun has turned.
type Scene struct {
	Field  bots.Field
	Round  int
	Target bots.ScannedRobot
	From   bots.Point // where the shot would leave from
	Power  float64
}

// NewScene describes a shot from where the tank will be in the next tick. An advanced bot passes &t.SimpleTank.
func NewScene(t *bots.SimpleTank, target bots.ScannedRobot, power float64) Scene {
	return Scene{
		Field: t.Field(), Round: t.Round(), Target: target,
		From: t.Position().Project(t.Heading(), t.Velocity()), Power: power,
	}
}

// speed is that of the bullet. The arena keeps the power within the rules, so the aim must too.
func (s *Scene) speed() float64 {
	return rules.BulletSpeed(max(rules.MinPower, min(s.Power, rules.MaxPower)))
}

func (s *Scene) direct() bots.Angle { return s.From.HeadingTo(s.Target.Position) }

// follows reports whether this is a later sighting of the same tank in the same round.
func (s *Scene) follows(earlier *Scene) bool {
	return s.Round == earlier.Round && s.Target.Name == earlier.Target.Name && s.Target.Tick > earlier.Target.Tick
}

// Shoot is all that an advanced bot need do with each sighting. It shows the sighting to the gun, fires if the last
// aim has been reached, and aims again. A power of 0 holds fire. It draws the wave of each shot.
func Shoot(t *bots.Tank, gun Gun, target bots.ScannedRobot, power float64) {
	// Aiming can be costly, and three ticks are enough to swing from the enemy to the widest lead.
	const aimingHeat = 3.5 * rules.GunCooling
	scene := NewScene(&t.SimpleTank, target, power)
	gun.Watch(scene)

	// A gun that has had no order yet has no turn remaining either, so check that it points somewhere near.
	aim, width := scene.direct(), halfWidth(target.Distance)
	near := (aim - t.GunHeading()).Relative().Abs() < escapeAngle(scene.speed())+2*width
	aimed := near && t.GunTurnRemaining().Abs() < width/2
	if power > 0 && aimed {
		fired := t.SetFire(power)
		if fired {
			overlay.Shot(&t.SimpleTank, scene.speed(), target.Distance)
		}
	}
	if power > 0 && t.GunHeat() < aimingHeat {
		aim = gun.Aim(scene)
	}
	t.SetAdjustGunForRobotTurn(true)
	t.SetTurnGunRight((aim - t.GunHeading()).Relative())
}
