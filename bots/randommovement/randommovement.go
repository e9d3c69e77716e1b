// Package randommovement is RandomMovementBot, a design that PEZ published on RoboWiki in 2004.
//
// It never fires. It orbits its enemy, drifting outward, and changes direction at random. It has no special case
// for walls or corners: shrinking the orbit until it fits makes it follow them.
package randommovement

import (
	"math"

	"tankd/bots"
)

// Bot is RandomMovementBot.
var Bot = bots.Bot{
	Name:  "randommovement",
	About: "orbits its enemy, follows walls and never fires (PEZ)",
	Params: []bots.Param{
		{Name: "flattener", About: "the chance of reversing at each sighting", Value: 0.05, Max: 1},
	},
	Run: run,
}

const (
	orbitStep    = 0.2 // radians
	wallMargin   = 25
	cornerRadius = 37.5
	// With more of a turn than this to go, driving on would swing wide of the destination.
	sharpTurn = 33
)

func run(t *bots.Tank) {
	flattener := t.Param("flattener")
	step := bots.Radians(orbitStep)
	t.OnScannedRobot(func(e bots.ScannedRobot) {
		if t.Rand().Float64() < flattener {
			step = -step
		}
		goal := destination(t.Field(), t.Position(), e.Position, step)
		driveTo(t, goal)
		t.DrawLine(t.Position(), goal, 0x4caf50)
		// Twice the angle carries the beam across the enemy, so the radar never stands still and goes blind.
		t.SetTurnRadarRight(2 * (t.Heading() + e.Bearing - t.RadarHeading()).Relative())
	})

	t.SetAdjustRadarForGunTurn(true)
	for {
		t.TurnRadarRight(bots.Angle(math.Inf(1)))
	}
}

// destination is one step round the enemy, a tenth farther out if that is safe and otherwise as far out as is.
func destination(field bots.Field, us, enemy bots.Point, step bots.Angle) bots.Point {
	distance, heading := enemy.DistanceTo(us), enemy.HeadingTo(us)+step
	var candidate bots.Point
	for k := range 100 {
		candidate = enemy.Project(heading, distance*(1.1-float64(k)/100))
		if safe(field, candidate) {
			break
		}
	}
	return candidate
}

// safe reports whether a point is on the field less its margin, with the corners rounded off.
func safe(field bots.Field, p bots.Point) bool {
	return p.DistanceTo(field.Clamp(p, wallMargin+cornerRadius)) <= cornerRadius
}

// driveTo leads with whichever end of the tank is nearer to facing the goal.
func driveTo(t *bots.Tank, goal bots.Point) {
	turn, distance := (t.Position().HeadingTo(goal) - t.Heading()).Relative(), t.Position().DistanceTo(goal)
	if turn.Abs() > 90 {
		turn, distance = (turn + 180).Relative(), -distance
	}
	t.SetTurnRight(turn)
	t.SetAhead(distance)
	if t.TurnRemaining().Abs() > sharpTurn {
		t.SetMaxVelocity(0)
	} else {
		t.SetMaxVelocity(8)
	}
}
