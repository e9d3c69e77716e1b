package sim

import "tankd/hal"

// A hobby servo covers half a turn, at 60 degrees in 0.15 s.
const (
	turretTravel = hal.Radians(90 * degree)
	turretStep   = hal.Radians(60 * degree / 0.15 * stepSeconds)
)

type turret struct {
	aim, angle hal.Radians
	pulled     bool
	shots      int
}

func (u *turret) Aim(angle hal.Radians) error {
	u.aim = max(-turretTravel, min(angle, turretTravel))
	return nil
}

func (u *turret) Halt() error {
	u.aim = u.angle
	return nil
}

func (u *turret) Set(pulled bool) error {
	if pulled && !u.pulled {
		u.shots++
	}
	u.pulled = pulled
	return nil
}

func (u *turret) slew() {
	u.angle += max(-turretStep, min(u.aim-u.angle, turretStep))
}

// Gun is where the turret really points, from the hull's front, and how often the trigger has been pulled.
func (t *Tank) Gun() (angle hal.Radians, shots int) { return t.turret.angle, t.turret.shots }
