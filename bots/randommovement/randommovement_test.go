package randommovement

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"tankd/arena"
	"tankd/bots"
	"tankd/bots/sample"
	"tankd/internal/seat"
	"tankd/internal/stage"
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
	film := stage.Play(t, 300, stage.At(Bot, 400, 300, 0), stage.Duck(200, 300))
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
	film := stage.Play(t, 450, stage.At(withFlattener(t, 0), 400, 400, 90), stage.Duck(enemy.X, enemy.Y))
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
		return stage.Duel(t, 5, withFlattener(t, chance), sample.SittingDuck).Standings[0].Reversals
	}
	if rare, usual := reversals(0.01), reversals(0.05); usual < 2*rare {
		t.Errorf("%d reversals at 0.01 and %d at 0.05", rare, usual)
	}
}

func TestDestination(t *testing.T) {
	enemy, step := bots.Point{X: 400, Y: 300}, bots.Radians(orbitStep)
	for name, c := range map[string]struct {
		us    bots.Point
		reach float64
	}{
		"drifts out by a tenth":     {bots.Point{X: 400, Y: 400}, 110},
		"shrinks to fit at the top": {bots.Point{X: 400, Y: 570}, 270 * 1.03},
	} {
		if got, want := destination(field, c.us, enemy, step), enemy.Project(step, c.reach); got.DistanceTo(want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	enemy = bots.Point{X: 18, Y: 100}
	got := destination(field, bots.Point{X: 18, Y: 200}, enemy, -step)
	if d := enemy.DistanceTo(got); math.Abs(d-11) > 1e-9 {
		t.Errorf("with no safe candidate it went %g from the enemy, want the last, 11", d)
	}
}

func TestTheSafeAreaHasAMarginAndRoundCorners(t *testing.T) {
	for p, want := range map[bots.Point]bool{
		{X: 25.1, Y: 300}: true, {X: 24.9, Y: 300}: false, {X: 400, Y: 574.9}: true, {X: 400, Y: 575.1}: false,
		{X: 35.9, Y: 35.9}: false, {X: 36.1, Y: 36.1}: true, {X: 770, Y: 570}: false,
	} {
		if safe(field, p) != want {
			t.Errorf("safe(%v) = %t", p, !want)
		}
	}
}

func TestDrivesBackAsFrontAndWaitsOutSharpTurns(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		start := bots.Point{X: 400, Y: 300}
		goal := start.Project(bots.Angle(rapid.Float64Range(0, 360).Draw(r, "heading")), 100)
		var turn bots.Angle
		var distance float64
		film := stage.Record(t, arena.Battle{Ticks: 1, Entrants: []arena.Entrant{stage.Duck(50, 50), stage.At(stage.Advanced(func(t *bots.Tank) {
			driveTo(t, goal)
			turn, distance = t.TurnRemaining(), t.DistanceRemaining()
		}), start.X, start.Y, 0)}})
		if turn.Abs() > 90.000001 || start.Project(turn, distance).DistanceTo(goal) > 1e-6 {
			r.Fatalf("ordered a turn of %g and a drive of %g", turn, distance)
		}
		if moved := film.Last(1).Velocity != 0; moved != (turn.Abs() <= 33) {
			r.Fatalf("with %g° to turn, moved is %t", turn, moved)
		}
	})
}
