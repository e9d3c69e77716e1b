package sample

import "tankd/bots"

// RamFire rams, and fires on contact.
var RamFire = bots.Bot{Name: "ramfire", About: "rams, and fires on contact", RunSimple: ramFire}

// softeningShots weaken the enemy without killing it, because a kill by ramming scores more.
var softeningShots = [...]struct{ enemyEnergy, power float64 }{{16, 3}, {10, 2}, {4, 1}, {2, 0.5}, {0.4, 0.1}}

func ramFire(t *bots.SimpleTank) {
	search := bots.Angle(5)
	face := func(bearing bots.Angle) {
		search = 5
		if bearing < 0 {
			search = -5
		}
		t.TurnRight(bearing)
	}
	t.OnScannedRobot(func(e bots.ScannedRobot) {
		face(e.Bearing)
		t.Ahead(e.Distance + 5)
		t.Scan()
	})
	t.OnHitRobot(func(e bots.HitRobot) {
		face(e.Bearing)
		for _, shot := range softeningShots {
			if e.Energy > shot.enemyEnergy {
				t.Fire(shot.power)
				break
			}
		}
		t.Ahead(40)
	})

	for {
		t.TurnRight(search)
	}
}
