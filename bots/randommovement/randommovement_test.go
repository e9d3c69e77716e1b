package randommovement

import (
	"math"
	"testing"

	"tankd/bots"
	"tankd/bots/movement"
	"tankd/bots/sample"
	"tankd/internal/seat"
	"tankd/internal/testkit/testscene"
)

var field = bots.Field{Width: 800, Height: 600}

func withFlattener(t *testing.T, chance float64) bots.Bot {
	bot, err := Bot.With("flattener", chance)
	if err != nil {
		t.Fatal(err)
	}
	return bot
}

func TestRadarSpinsRightAndThenHoldsTheEnemy(t *testing.T) {
	film := testscene.Play(t, 300, testscene.At(Bot, 400, 300, 0), testscene.Duck(200, 300))
	seen := film.When(0, seat.ScannedRobot)
	for _, tank := range film.Track(0)[1:seen[0]] {
		if math.Abs(tank.RadarSweep-math.Pi/4) > 1e-9 {
			t.Fatalf("searched with a sweep of %g, want 45° to the right", tank.RadarSweep)
		}
	}
	if seen[0] != 6 || len(seen) < 290 {
		t.Errorf("first saw the enemy at tick %d and then in %d ticks, want 6 and nearly all", seen[0], len(seen))
	}
}

func TestWithoutTheFlattenerItOrbitsClockwiseAlongTheWalls(t *testing.T) {
	enemy := bots.Point{X: 400, Y: 300}
	film := testscene.Play(t, 450, testscene.At(withFlattener(t, 0), 400, 400, 90), testscene.Duck(enemy.X, enemy.Y))
	var orbit, last bots.Angle
	var at bots.Point
	for tick, tank := range film.Track(0) {
		at = bots.Point{X: tank.Pose.X, Y: tank.Pose.Y}
		step := (enemy.HeadingTo(at) - last).Relative()
		if step < 0 {
			t.Fatalf("went back by %g° at tick %d", step, tick)
		}
		orbit, last = orbit+step, last+step
	}
	if orbit < 360 || field.Contains(at, 100) || film.Standings[0].WallHits > 0 {
		t.Errorf("orbited %.0f° to %v with %d wall hits, want a lap that drifts out to a wall and follows it",
			orbit, at, film.Standings[0].WallHits)
	}
}

func TestTheFlattenerSetsHowOftenItReverses(t *testing.T) {
	reversals := func(chance float64) int {
		return testscene.Duel(t, 5, withFlattener(t, chance), sample.SittingDuck).Standings[0].Reversals
	}
	if rare, usual := reversals(0.01), reversals(0.05); usual < 2*rare {
		t.Errorf("%d reversals at 0.01 and %d at 0.05", rare, usual)
	}
}

func TestBouncingReversesAtWallsThatFollowingPasses(t *testing.T) {
	reversals := func(wall movement.Wall) int {
		bot, err := withFlattener(t, 0).With("wall", float64(wall))
		if err != nil {
			t.Fatal(err)
		}
		return testscene.Play(t, 600, testscene.At(bot, 400, 400, 90), testscene.Duck(400, 300)).Standings[0].Reversals
	}
	if follow, bounce := reversals(movement.Follow), reversals(movement.Bounce); follow > 1 || bounce < 5 {
		t.Errorf("%d reversals when following, and %d when bouncing", follow, bounce)
	}
}

func TestTheTunedFlattenerReversesMoreForFasterBullets(t *testing.T) {
	tuned, err := Bot.With("tuned", 1)
	if err != nil {
		t.Fatal(err)
	}
	perTick := func(power float64) float64 {
		gunner := testscene.Simple(func(t *bots.SimpleTank) {
			for {
				t.Fire(power)
			}
		})
		result := testscene.Duel(t, 10, tuned, gunner)
		return float64(result.Standings[0].Reversals) / float64(result.Ticks)
	}
	if fast, slow := perTick(0.5), perTick(3); fast < 1.25*slow {
		t.Errorf("%.3f reversals a tick for fast bullets, and %.3f for slow ones", fast, slow)
	}
}
