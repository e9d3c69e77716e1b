package main

import (
	"tankd/bots"
	"tankd/bots/movement"
	"tankd/bots/radar"
	"tankd/bots/targeting"
)

// Bot is your bot. Its parameters can be set wherever it is named, as in starter:power=3.
var Bot = bots.Bot{
	Name:  "starter",
	About: "orbits its enemy and leads its shots",
	Params: []bots.Param{
		{Name: "power", About: "the power of a shot", Value: 2, Min: 0.1, Max: 3},
	},
	Run: run,
}

// run plays one round. Many rounds run at once, so keep state here or in bots.Memory, never in package variables.
func run(t *bots.Tank) {
	var (
		orbit movement.Orbit
		gun   targeting.Circular
	)
	radar.Track(t)
	t.OnScannedRobot(func(e bots.ScannedRobot) {
		orbit.Drive(t, e.Position, 0.02)
		targeting.Shoot(t, &gun, e, t.Param("power"))
	})
	for {
		t.Execute()
	}
}
