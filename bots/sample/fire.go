package sample

import "tankd/bots"

// Fire sits and spins its gun, and shifts when it is hit.
var Fire = bots.Bot{Name: "fire", About: "sits, spins its gun, and shifts when hit", RunSimple: fire}

func fire(t *bots.SimpleTank) {
	shift := 50.0
	t.OnScannedRobot(func(e bots.ScannedRobot) {
		if e.Distance < 50 && t.Energy() > 50 {
			t.Fire(3)
		} else {
			t.Fire(1)
		}
		t.Scan()
	})
	t.OnHitByBullet(func(e bots.HitByBullet) {
		t.TurnRight((90 - (t.Heading() - e.Bullet.Heading)).Relative())
		t.Ahead(shift)
		shift = -shift
		t.Scan()
	})
	t.OnHitRobot(func(e bots.HitRobot) {
		t.TurnGunRight(gunTurnTo(t, e.Bearing))
		t.Fire(3)
	})

	for {
		t.TurnGunRight(5)
	}
}
