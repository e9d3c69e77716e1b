package arena_test

import (
	"testing"

	"tankd/arena"
	"tankd/bots"
	"tankd/bots/bubonic"
	"tankd/bots/sample"
	"tankd/internal/testkit/testscene"
)

func battleOf(ticks int, entered ...bots.Bot) arena.Battle {
	battle := arena.Battle{Ticks: ticks, Seed: 1}
	for _, bot := range entered {
		battle.Entrants = append(battle.Entrants, testscene.Anywhere(bot))
	}
	return battle
}

// BenchmarkTick's operation is one tick of a whole battle, the setting up of rounds included.
func BenchmarkTick(b *testing.B) {
	for _, c := range []struct {
		name string
		bots []bots.Bot
	}{
		{"walls-spinbot", []bots.Bot{sample.Walls, sample.SpinBot}},
		{"crazy-tracker", []bots.Bot{sample.Crazy, sample.Tracker}},
		{"melee-of-10", append(sample.All(), bubonic.Bot)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			testscene.Run(b, battleOf(b.N, c.bots...))
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "ticks/s")
		})
	}
}

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	// Each fires too feebly to kill and often enough to keep the round from going idle, and scans interrupt it.
	sparrer := testscene.Advanced(func(t *bots.Tank) {
		t.OnScannedRobot(func(bots.ScannedRobot) { t.Scan() })
		t.OnBulletMissed(func(bots.BulletMissed) { t.DrawPoint(t.Position(), 0) })
		for {
			t.SetTurnRight(1000)
			t.SetAhead(500)
			t.SetMaxVelocity(2)
			t.Fire(0.3)
		}
	})
	allocations := func(ticks int) float64 {
		return testing.AllocsPerRun(3, func() {
			entrants := []arena.Entrant{testscene.At(sparrer, 200, 300, 0), testscene.At(sparrer, 500, 450, 77)}
			battle := arena.Battle{Ticks: ticks, Entrants: entrants}
			if result := testscene.Run(t, battle); result.Rounds != 1 {
				t.Fatalf("%d rounds, want 1", result.Rounds)
			}
		})
	}
	if short, long := allocations(200), allocations(1200); long > short+8 {
		t.Errorf("%g allocations in 200 ticks and %g in 1,200; queues may grow a few times, but no more", short, long)
	}
}
