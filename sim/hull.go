package sim

import (
	"math"

	"tankd/hal"
)

const gravity = 9.80665

// motion is how the hull moved in the last step.
type motion struct {
	speed, turnRate float64
	// blocked says that something kept the hull from following its tracks.
	blocked bool
}

// contactLength is how much of a track lies on the floor.
func (c *Chassis) contactLength() float64 { return 0.6 * float64(c.Length) }

// weightVolts is the voltage with which each motor would lift its half of the tank.
//
// In a spin the floor's friction acts a quarter of the contact length from the middle, and the tracks pull at half
// their spacing, which is about twice as far. So a spin takes half the force that makes a track slip.
func (c *Chassis) weightVolts() float64 { return 2 * float64(c.Scrub) / usualGrip }

// move returns where one step of the tracks takes the hull, and how it moves on the way.
func (t *Tank) move(under footing) (hal.Pose, motion) {
	if t.hand.holding {
		t.left.speed, t.right.speed = 0, 0
		return t.pose, motion{}
	}
	left, right := t.left.groundSpeed(), t.right.groundSpeed()
	// Friction alone speeds the hull up and slows it down. Tracks that change speed faster than that slip.
	mostGained := t.ground.Grip * gravity * stepSeconds
	wanted := (left + right) / 2 / math.Hypot(1, under.climb)
	free := motion{
		speed:    max(t.motion.speed-mostGained, min(wanted, t.motion.speed+mostGained)),
		turnRate: (right - left) / (t.chassis.Skid * float64(t.chassis.Spacing)),
	}
	// A tank that cannot go on may still be able to turn.
	for _, m := range [...]motion{free, {turnRate: free.turnRate, blocked: true}} {
		next := t.moved(m, under)
		if !t.floor.blocks(t.chassis, t.pose, next) && !t.scene.blocks(t.hull(t.pose), t.hull(next)) {
			return next, m
		}
	}
	return t.pose, motion{blocked: true}
}

func (t *Tank) moved(m motion, under footing) hal.Pose {
	turn := m.turnRate * stepSeconds
	// In a turn the tracks slide, and sliding friction cannot also hold the tank on a slope. So it slips downhill by
	// the tracks' own sliding, times the slope over the grip. On MuJoCo that sliding is 78 mm a radian for tracks
	// that touch the floor over 140 mm.
	slid := 0.56 * t.chassis.contactLength() * math.Abs(turn) / t.ground.Grip
	ahead := m.speed*stepSeconds - slid*under.pitch
	// The hull turns about its centre of mass, which swings its middle sideways.
	leftward := -float64(t.chassis.CentreOfMass)*turn - slid*under.roll

	sin, cos := math.Sincos(float64(t.pose.Heading) + turn/2)
	return hal.Pose{
		X:       t.pose.X + hal.Metres(ahead*cos-leftward*sin),
		Y:       t.pose.Y + hal.Metres(ahead*sin+leftward*cos),
		Heading: t.pose.Heading + hal.Radians(turn),
	}
}
