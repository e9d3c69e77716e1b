package sample

import "tankd/bots"

// SpinBot drives in circles and fires hard.
var SpinBot = bots.Bot{Name: "spinbot", About: "drives in circles and fires hard", Run: spinBot}

func spinBot(t *bots.Tank) {
	t.OnScannedRobot(func(bots.ScannedRobot) { t.Fire(3) })
	t.OnHitRobot(func(e bots.HitRobot) {
		if e.Bearing.Abs() < 10 {
			t.Fire(3)
		}
		if e.MyFault {
			t.TurnRight(10)
		}
	})

	t.SetMaxVelocity(5)
	for {
		t.SetTurnRight(10000)
		t.Ahead(10000)
	}
}
