// Package raiko pairs the movement that Jamougha published for Raiko with a guess-factor gun.
package raiko

import (
	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/movement"
	"tankd/bots/radar"
	"tankd/bots/targeting"
)

// Bot is Raiko.
var Bot = bots.Bot{
	Name:  "raiko",
	About: "orbits at random and aims by guess factors (Jamougha's movement)",
	Params: []bots.Param{
		{Name: "power", About: "the power of a shot at long range", Value: 2, Min: rules.MinPower, Max: rules.MaxPower},
	},
	Run: run,
}

func run(t *bots.Tank) {
	const pointBlank = 150
	var mover movement.Raiko
	gun, usual := bots.Memory[targeting.GuessFactor](t), t.Param("power")
	radar.Track(t)
	t.OnScannedRobot(func(e bots.ScannedRobot) {
		mover.Drive(t, e.Position)
		power := usual
		if e.Distance < pointBlank {
			power = rules.MaxPower
		}
		// No more than would finish the enemy, and never the last of our own energy.
		targeting.Shoot(t, gun, e, min(power, max(e.Energy/4, rules.MinPower), t.Energy()-2*rules.MinPower))
	})
}
