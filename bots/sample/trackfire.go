package sample

import "tankd/bots"

// TrackFire sits and keeps its gun on the enemy.
var TrackFire = bots.Bot{Name: "trackfire", About: "sits and keeps its gun on the enemy", RunSimple: trackFire}

func trackFire(t *bots.SimpleTank) {
	t.OnScannedRobot(func(e bots.ScannedRobot) {
		off := gunTurnTo(t, e.Bearing)
		t.TurnGunRight(off)
		if off.Abs() <= 3 && t.GunHeat() == 0 {
			t.Fire(min(3-float64(off.Abs()), t.Energy()-0.1))
		}
		if off == 0 {
			t.Scan() // nothing moved, so the radar would not look by itself
		}
	})

	for {
		t.TurnGunRight(10)
	}
}
