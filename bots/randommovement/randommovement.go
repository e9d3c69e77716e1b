// Package randommovement is RandomMovementBot, a design that PEZ published on RoboWiki in 2004.
//
// It never fires. It orbits its enemy, drifting outward, and changes direction at random. It has no special case
// for walls or corners: shrinking the orbit until it fits makes it follow them.
package randommovement

import (
	"math"

	"tankd/bots"
	"tankd/bots/movement"
	"tankd/bots/radar"
)

// Bot is RandomMovementBot. Its parameters choose among the variants that were discussed along with it.
var Bot = bots.Bot{
	Name:  "randommovement",
	About: "orbits its enemy, follows walls and never fires (PEZ)",
	Params: []bots.Param{
		{Name: "flattener", About: "the chance of reversing at each sighting", Value: 0.05, Max: 1},
		{
			Name: "tuned", About: "whether that chance suits the range and power of the enemy's shots instead",
			Choices: []string{"no", "yes"},
		},
		{Name: "wall", About: "what it does at a wall", Choices: []string{
			movement.Follow: "follow", movement.Bounce: "bounce", movement.FollowThenBounce: "follow-then-bounce",
			movement.BounceClosingIn: "bounce-closing-in", movement.BounceNear: "bounce-near",
		}},
	},
	Run: run,
}

func run(t *bots.Tank) {
	orbit := movement.Orbit{Wall: movement.Wall(t.Param("wall"))}
	chance, enemyPower := t.Param("flattener"), 0.0
	if t.Param("tuned") == 1 {
		movement.OnShot(t, func(s movement.Shot) { enemyPower = s.Power })
	}
	t.OnScannedRobot(func(e bots.ScannedRobot) {
		if enemyPower > 0 {
			chance = movement.Flattener(e.Distance, enemyPower)
		}
		orbit.Drive(t, e.Position, chance)
		radar.Lock(t, e)
	})

	t.SetAdjustRadarForGunTurn(true)
	for {
		t.TurnRadarRight(bots.Angle(math.Inf(1)))
	}
}
