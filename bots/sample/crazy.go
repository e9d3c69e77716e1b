package sample

import "tankd/bots"

// Crazy weaves about and bounces off whatever it hits.
var Crazy = bots.Bot{Name: "crazy", About: "weaves and bounces off things", Run: crazy}

func crazy(t *bots.Tank) {
	const far = 40000
	var drive float64
	reverse := func() {
		drive = -drive
		t.SetAhead(drive)
	}
	t.OnScannedRobot(func(bots.ScannedRobot) { t.Fire(1) })
	t.OnHitWall(func(bots.HitWall) { reverse() })
	t.OnHitRobot(func(e bots.HitRobot) {
		if e.MyFault {
			reverse()
		}
	})

	turned := func() bool { return t.TurnRemaining() == 0 }
	for {
		drive = far
		t.SetAhead(drive)
		for _, turn := range [...]bots.Angle{90, -180, 180} {
			t.SetTurnRight(turn)
			t.WaitFor(turned)
		}
	}
}
