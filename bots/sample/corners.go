package sample

import "tankd/bots"

// Corners sits in a corner and sweeps a quarter circle. After a bad round it tries the next corner.
var Corners = bots.Bot{Name: "corners", About: "sits in a corner and sweeps a quarter circle", RunSimple: corners}

func corners(t *bots.SimpleTank) {
	wall := bots.Memory[bots.Angle](t) // the corner is at its left end
	opponents := t.Others()
	travelling := false
	t.OnScannedRobot(func(e bots.ScannedRobot) {
		if !travelling {
			t.Fire(cornersPower(e.Distance, t.Energy()))
			return
		}
		t.Stop()
		t.Fire(cornersPower(e.Distance, t.Energy()))
		t.Scan()
		t.Resume()
	})
	t.OnDeath(func() {
		if outlived := opponents - t.Others(); 4*outlived < 3*opponents {
			*wall = (*wall + 90).Absolute()
		}
	})

	t.TurnRight((*wall - t.Heading()).Relative())
	travelling = true
	t.Ahead(5000)
	t.TurnLeft(90)
	t.Ahead(5000)
	t.TurnGunLeft(90)
	for step := bots.Angle(3); ; step = -step {
		for range 30 {
			t.TurnGunLeft(step)
		}
	}
}

func cornersPower(distance, energy float64) float64 {
	switch {
	case distance > 200 || energy < 15:
		return 1
	case distance > 50:
		return 2
	}
	return 3
}
