package sample

import "tankd/bots"

// Tracker picks one enemy, closes to 140 and fires hard.
var Tracker = bots.Bot{Name: "tracker", About: "closes to 140 and fires hard", RunSimple: func(t *bots.SimpleTank) {
	(&tracker{SimpleTank: t, step: 10}).run()
}}

type tracker struct {
	*bots.SimpleTank
	target string
	unseen int // steps of the search since the target was sighted
	step   bots.Angle
}

func (t *tracker) run() {
	t.SetAdjustGunForRobotTurn(true)
	t.OnScannedRobot(t.pursue)
	t.OnHitRobot(func(e bots.HitRobot) {
		t.target = e.Name
		t.point(e.Bearing)
		t.Fire(3)
		t.Back(50)
	})
	for {
		t.search()
	}
}

// search looks on a little, then to the left, and then all round to the right.
func (t *tracker) search() {
	t.TurnGunRight(t.step)
	t.unseen++
	switch {
	case t.unseen >= 6:
		t.step = 10
	case t.unseen >= 3:
		t.step = -10
	}
	if t.unseen >= 12 {
		t.target = ""
	}
}

func (t *tracker) pursue(e bots.ScannedRobot) {
	if t.target != "" && t.target != e.Name {
		return
	}
	t.target, t.unseen = e.Name, 0
	t.point(e.Bearing)
	if e.Distance > 150 {
		t.TurnRight(e.Bearing)
		t.Ahead(e.Distance - 140)
		return
	}
	t.Fire(3)
	if e.Distance < 100 {
		if e.Bearing > -90 && e.Bearing <= 90 {
			t.Back(40)
		} else {
			t.Ahead(40)
		}
	}
	t.Scan()
}

func (t *tracker) point(bearing bots.Angle) {
	t.step = (bearing + (t.Heading() - t.RadarHeading())).Relative()
	t.TurnGunRight(t.step)
}
