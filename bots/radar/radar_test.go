package radar_test

import (
	"testing"

	"tankd/bots"
	"tankd/bots/radar"
	"tankd/bots/sample"
	"tankd/internal/testkit/testduel"
)

func TestTrackNeverSlips(t *testing.T) {
	for _, enemy := range []bots.Bot{sample.SittingDuck, sample.Crazy, sample.Walls, sample.RamFire} {
		seen, missed := 0, 0
		testduel.Play(func(tank *bots.Tank) {
			last, far := 0, false
			radar.Track(tank)
			tank.OnScannedRobot(func(e bots.ScannedRobot) {
				// The search can overshoot by more than one tick undoes, and close by an enemy can outrun the radar.
				if far && last > 12 {
					missed += e.Tick - last - 1
				}
				last, far = e.Tick, e.Distance > 100
				seen++
			})
			for {
				tank.SetTurnRight(200)
				tank.SetTurnGunLeft(90)
				tank.Ahead(tank.Rand().Float64()*400 - 200)
			}
		}, enemy, 10)
		if seen < 1000 || missed > 0 {
			t.Errorf("%s was seen in %d ticks and missed in %d", enemy.Name, seen, missed)
		}
	}
}

func TestWiperComesBackToItsArc(t *testing.T) {
	for start := bots.Angle(0); start < 360; start += 7 {
		w, heading, ends := radar.Wiper{Centre: 350, Reach: 60, Step: -25}, start, 0
		for range 20 {
			turn, end := w.Next(heading)
			heading = (heading + turn).Absolute()
			off := (heading - w.Centre).Relative().Abs()
			endedEarly := end && off != 60
			if off > 60 || endedEarly {
				t.Fatalf("from %v: at %v, end %v", start, heading, end)
			}
			if end {
				ends++
			}
		}
		if ends < 3 {
			t.Errorf("from %v: only %d strokes", start, ends)
		}
	}
}
