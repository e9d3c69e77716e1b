package bubonic

import (
	"math"
	"slices"
	"testing"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/sample"
	"tankd/internal/seat"
	"tankd/internal/testkit/need"
	"tankd/internal/testkit/testscene"
)

// oscillator never counts as stopped, yet stays at one y when it faces east.
var oscillator = testscene.Advanced(func(t *bots.Tank) {
	for {
		t.Ahead(6)
		t.Back(6)
	}
})

func with(t *testing.T, param string, value float64) bots.Bot {
	bot, err := Bot.With(param, value)
	if err != nil {
		t.Fatal(err)
	}
	return bot
}

// leg is one drive along the wall, from rest to rest.
type leg struct {
	start, end int
	from, to   float64
}

func patrol(film testscene.Film) []leg {
	var legs []leg
	track := film.Track(0)
	for i := film.When(0, seat.HitWall)[0] + 1; i < len(track); i++ {
		switch before, now := track[i-1], track[i]; {
		case before.Velocity == 0 && now.Pose.Y != before.Pose.Y:
			legs = append(legs, leg{start: i, from: before.Pose.Y})
			fallthrough
		case len(legs) > 0 && before.Velocity != 0:
			legs[len(legs)-1].end, legs[len(legs)-1].to = i, now.Pose.Y
		}
	}
	return legs[:max(0, len(legs)-1)] // the last may be cut short
}

func atEnd(y float64) bool { return y == 18 || y == 582 }

func TestOpensByDrivingToTheNearerSideWall(t *testing.T) {
	for x, wall := range map[float64]float64{100: 18, 390: 18, 410: 782, 700: 782} {
		film := testscene.Play(t, 300, testscene.At(Bot, x, 200, 30), testscene.At(oscillator, 400, 500, 90))
		arrival := film.When(0, seat.HitWall)[0]
		if y := film.Track(0)[arrival].Pose.Y; arrival > 75 || math.Abs(y-200) > 1e-6 {
			t.Errorf("from x=%g it reached a wall at tick %d and y=%g", x, arrival, y)
		}
		for _, tank := range film.Track(0)[arrival:] {
			if math.Abs(tank.Pose.X-wall) > 1e-6 {
				t.Fatalf("from x=%g it was at x=%g, want %g", x, tank.Pose.X, wall)
			}
		}
	}
}

func TestGoesRoundATankOnItsWayToTheWall(t *testing.T) {
	film := testscene.Play(t, 150, testscene.At(Bot, 300, 200, 270), testscene.Duck(150, 200))
	if x := film.Last(0).Pose.X; len(film.When(0, seat.HitRobot)) == 0 || math.Abs(x-18) > 1e-6 {
		t.Errorf("ended at x=%g after collisions at %v", x, film.When(0, seat.HitRobot))
	}
}

func TestPatrolsInStepsPastTheEnemyAndTurnsBackAtTheEnds(t *testing.T) {
	bot := with(t, "backtrack", 0)
	film := testscene.Play(t, 600, testscene.At(bot, 30, 100, 270), testscene.At(oscillator, 600, 200, 90))
	way, turns, steps := 1.0, 0, 0
	for _, l := range patrol(film) {
		if (l.to-l.from)*way <= 0 {
			t.Fatalf("%+v goes against the patrol", l)
		}
		if atEnd(l.to) {
			way, turns = -way, turns+1
			continue
		}
		steps++
		if got, want := math.Abs(l.to-l.from), math.Abs(l.from-200)+75; math.Abs(got-want) > 1e-6 {
			t.Errorf("%+v is %g long, want %g", l, got, want)
		}
	}
	if turns < 2 || steps < 4 {
		t.Errorf("%d turns and %d whole steps", turns, steps)
	}
}

func TestFiresOnlyBetweenSteps(t *testing.T) {
	film := testscene.Play(t, 400, testscene.At(Bot, 30, 100, 270), testscene.At(oscillator, 600, 200, 90))
	for tick, tank := range film.Track(0) {
		if tank.Fired != 0 && (tank.Velocity != 0 || tank.Fired != 2) {
			t.Errorf("at tick %d it fired %g at a velocity of %g", tick, tank.Fired, tank.Velocity)
		}
	}
	if shots := film.Standings[0].Shots; shots < 6 {
		t.Errorf("only %d shots", shots)
	}
}

func TestBacktracksAfterAHit(t *testing.T) {
	film := testscene.Play(t, 300, testscene.At(Bot, 30, 100, 270), testscene.At(oscillator, 300, 200, 90))
	hit, legs := film.When(0, seat.BulletHit)[0], patrol(film)
	i := slices.IndexFunc(legs, func(l leg) bool { return l.start > hit })
	way := math.Copysign(1, legs[i-1].to-legs[i-1].from)
	if got := legs[i].to - legs[i].from; atEnd(legs[i-1].to) || math.Abs(got+50*way) > 1e-6 {
		t.Errorf("after the hit at tick %d, %+v followed %+v; want 50 back", hit, legs[i], legs[i-1])
	}
}

func TestWipesTheOpenHalfOfTheFieldWithoutLocking(t *testing.T) {
	film := testscene.Play(t, 500, testscene.At(Bot, 770, 100, 90), testscene.At(oscillator, 300, 200, 90))
	track := film.Track(0)
	settled := slices.IndexFunc(track, func(v arena.TankView) bool { return v.Fired != 0 })
	least, most := math.Inf(1), math.Inf(-1)
	for _, tank := range track[settled:] {
		off := rules.Degrees(rules.Relative(tank.RadarHeading - rules.Radians(270)))
		least, most = min(least, off), max(most, off)
	}
	if math.Abs(least+90) > 1e-6 || math.Abs(most-90) > 1e-6 {
		t.Errorf("the radar went from %g° to %g° of the way inward, want ±90", least, most)
	}
}

func TestFiresAtTheFirstTankSeenNotTheNearest(t *testing.T) {
	// The radar starts out to the west, and so comes in over the south or the north; both far tanks are first.
	film := testscene.Play(t, 120, testscene.At(Bot, 300, 300, 270),
		testscene.At(oscillator, 200, 200, 90),
		testscene.At(oscillator, 60, 40, 90),
		testscene.At(oscillator, 60, 560, 90))
	shot := slices.IndexFunc(film.Track(0), func(v arena.TankView) bool { return v.Fired != 0 })
	if heading := film.Frames[shot].Bullets[0].Heading; math.Abs(math.Cos(heading)) < 0.95 {
		t.Errorf("the first shot went along %.0f°, want nearly along the wall", rules.Degrees(heading))
	}
}

func TestLeadsItsShots(t *testing.T) {
	cruiser := testscene.Advanced(func(t *bots.Tank) {
		t.SetMaxVelocity(2)
		t.Ahead(600)
	})
	film := testscene.Play(t, 250, testscene.At(Bot, 30, 100, 270), testscene.At(cruiser, 400, 40, 0))
	if ours := film.Standings[0]; ours.Hits < 3 || len(film.When(0, seat.BulletMissed)) > 0 {
		t.Errorf("%d of %d shots hit, with misses at %v", ours.Hits, ours.Shots, film.When(0, seat.BulletMissed))
	}
}

func TestStopsAndFiresHardUntilAStoppedTargetIsDead(t *testing.T) {
	film := testscene.Play(t, 2000, testscene.At(Bot, 30, 100, 270),
		testscene.Duck(500, 300), testscene.At(oscillator, 700, 40, 90))
	track := film.Track(0)
	first := slices.IndexFunc(track, func(v arena.TankView) bool { return v.Fired == 3 })
	death := film.When(1, seat.Death)[0]
	for _, tank := range track[first:death] {
		if tank.Pose != track[first].Pose || (tank.Fired != 0 && tank.Fired != 3) {
			t.Fatalf("moved to %v or fired %g before the target was dead", tank.Pose, tank.Fired)
		}
	}
	if death-first > 200 || track[death+40].Pose == track[first].Pose {
		t.Errorf("stood from tick %d, killed at %d, and 40 ticks on was at %v", first, death, track[death+40].Pose)
	}
}

func TestResumesThePatrolWhenAStoppedTargetMoves(t *testing.T) {
	waker := testscene.Advanced(func(t *bots.Tank) {
		t.WaitFor(func() bool { return t.Tick() == 130 })
		oscillator.Run(t)
	})
	track := testscene.Play(t, 170, testscene.At(Bot, 30, 100, 270), testscene.At(waker, 700, 300, 90)).Track(0)
	if track[110].Pose != track[130].Pose || track[130].Pose == track[170].Pose {
		t.Errorf("was at %v, %v and %v; want it still and then moving",
			track[110].Pose, track[130].Pose, track[170].Pose)
	}
}

func TestTurnsBackFromATankOnItsWall(t *testing.T) {
	film := testscene.Play(t, 120, testscene.At(Bot, 30, 100, 270), testscene.At(oscillator, 25, 250, 90))
	bump := film.When(0, seat.HitRobot)[0]
	if was, then := film.Track(0)[bump].Pose.Y, film.Track(0)[bump+30].Pose.Y; then > was-20 {
		t.Errorf("collided at y=%g and 30 ticks later was at %g", was, then)
	}
}

func TestWinsMostRoundsAgainstTheSamples(t *testing.T) {
	need.Long(t)
	for _, enemy := range sample.All() {
		if won := testscene.Duel(t, 60, Bot, enemy).Standings[0].Firsts; won <= 30 {
			t.Errorf("won %d of 60 against %s", won, enemy.Name)
		}
	}
}
