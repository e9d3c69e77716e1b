package sample

import (
	"math"

	"tankd/bots"
)

// Walls patrols the edge of the field with its gun facing in.
var Walls = bots.Bot{Name: "walls", About: "patrols the edge with its gun facing in", RunSimple: walls}

func walls(t *bots.SimpleTank) {
	looking := false
	t.OnScannedRobot(func(bots.ScannedRobot) {
		t.Fire(2)
		if looking {
			t.Scan()
		}
	})
	t.OnHitRobot(func(e bots.HitRobot) {
		if e.Bearing.Abs() < 90 {
			t.Back(100)
		} else {
			t.Ahead(100)
		}
	})

	side := max(t.Field().Width, t.Field().Height)
	t.TurnLeft(bots.Angle(math.Mod(float64(t.Heading()), 90)))
	t.Ahead(side)
	looking = true
	t.TurnGunRight(90)
	for {
		t.TurnRight(90)
		looking = true
		t.Ahead(side)
		looking = false
	}
}
