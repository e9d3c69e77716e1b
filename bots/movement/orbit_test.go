package movement

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"tankd/arena"
	"tankd/bots"
	"tankd/internal/testkit/testscene"
)

var usualField = bots.Field{Width: 800, Height: 600}

func TestWallVariantsBounceInTheirOwnCases(t *testing.T) {
	// Each tank is by the top wall, going clockwise into it.
	for _, c := range []struct {
		name      string
		us, enemy bots.Point
		bouncers  []Wall
	}{
		{"clear", bots.Point{X: 200, Y: 300}, bots.Point{X: 500, Y: 300}, nil},
		{"grazing", bots.Point{X: 300, Y: 560}, bots.Point{X: 420, Y: 160}, []Wall{Bounce}},
		{"no room to drift", bots.Point{X: 300, Y: 560}, bots.Point{X: 380, Y: 360}, nil},
		{"in a corner", bots.Point{X: 40, Y: 560}, bots.Point{X: 400, Y: 300}, nil},
		{"near", bots.Point{X: 300, Y: 570}, bots.Point{X: 420, Y: 400}, []Wall{Bounce, BounceNear}},
		{"steep", bots.Point{X: 150, Y: 560}, bots.Point{X: 650, Y: 295}, []Wall{Bounce, FollowThenBounce}},
		{
			"square on", bots.Point{X: 150, Y: 570}, bots.Point{X: 750, Y: 480},
			[]Wall{Bounce, FollowThenBounce, BounceClosingIn},
		},
	} {
		want := map[Wall]bool{}
		for _, w := range c.bouncers {
			want[w] = true
		}
		for w := Follow; w <= BounceNear; w++ {
			o := Orbit{Wall: w}
			goal := o.next(usualField, c.us, c.enemy)
			if o.anticlockwise != want[w] || !usualField.Contains(goal, orbitMargin) {
				t.Errorf("%s: variant %d heads for %v, reversed: %v", c.name, w, goal, o.anticlockwise)
			}
		}
	}
}

func TestAnOrbitsWaypoint(t *testing.T) {
	enemy, step := bots.Point{X: 400, Y: 300}, bots.Radians(orbitStep)
	for name, c := range map[string]struct {
		us    bots.Point
		reach float64
	}{
		"drifts out by a tenth":     {bots.Point{X: 400, Y: 400}, 110},
		"shrinks to fit at the top": {bots.Point{X: 400, Y: 570}, 270 * 1.03},
	} {
		got, want := new(Orbit).next(usualField, c.us, enemy), enemy.Project(step, c.reach)
		if got.DistanceTo(want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	enemy = bots.Point{X: 18, Y: 100}
	got, _ := waypoint(usualField, bots.Point{X: 18, Y: 200}, enemy, true)
	if d := enemy.DistanceTo(got); math.Abs(d-11) > 1e-9 {
		t.Errorf("with no safe candidate it went %g from the enemy, want the last, 11", d)
	}
}

func TestTheSafeAreaHasAMarginAndRoundCorners(t *testing.T) {
	for p, want := range map[bots.Point]bool{
		{X: 25.1, Y: 300}: true, {X: 24.9, Y: 300}: false, {X: 400, Y: 574.9}: true, {X: 400, Y: 575.1}: false,
		{X: 35.9, Y: 35.9}: false, {X: 36.1, Y: 36.1}: true, {X: 770, Y: 570}: false,
	} {
		if safe(usualField, p) != want {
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
		bot := testscene.Advanced(func(t *bots.Tank) {
			GoTo(t, goal)
			turn, distance = t.TurnRemaining(), t.DistanceRemaining()
		})
		entrants := []arena.Entrant{testscene.Duck(50, 50), testscene.At(bot, start.X, start.Y, 0)}
		film := testscene.Record(t, arena.Battle{Ticks: 1, Entrants: entrants})
		if turn.Abs() > 90.000001 || start.Project(turn, distance).DistanceTo(goal) > 1e-6 {
			r.Fatalf("ordered a turn of %g and a drive of %g", turn, distance)
		}
		if moved := film.Last(1).Velocity != 0; moved != (turn.Abs() <= 33) {
			r.Fatalf("with %g° to turn, moved is %t", turn, moved)
		}
	})
}
