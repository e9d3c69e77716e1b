package bots_test

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tankd/arena"
	"tankd/bots"
	"tankd/internal/testkit/testscene"
)

func TestBlockingCommandsTakeTheirTimeAndAtLeastATick(t *testing.T) {
	facingDuck(t, 100, func(t *bots.Tank, d *actionLog) {
		for _, command := range []func(){
			func() { t.Ahead(0) }, func() { t.Ahead(20) }, func() { t.TurnLeft(25) }, func() { t.TurnGunLeft(50) },
			func() { t.TurnRadarLeft(100) }, func() { t.Fire(1) }, t.DoNothing,
		} {
			command()
			headings := fmt.Sprintf("%.0f/%.0f/%.0f", t.Heading(), t.GunHeading(), t.RadarHeading())
			d.note(t, fmt.Sprintf("%.1f/%s", t.Position().Y, headings))
		}
	}).expect(t, "18.5/0/0/0@1 38.5/0/0/0@8 38.5/335/335/335@11 38.5/335/285/285@14 "+
		"38.5/335/285/185@17 38.5/335/285/185@18 38.5/335/285/185@19")
}

func TestSetCommandsOnlyEditOrdersAndABookedShotShows(t *testing.T) {
	facingDuck(t, 40, func(t *bots.Tank, d *actionLog) {
		d.note(t, fmt.Sprint(t.SetFire(3)))
		wait(t, 35)
		t.SetAhead(5)
		t.SetBack(7)
		t.SetTurnLeft(1)
		t.SetTurnGunLeft(2)
		t.SetTurnRadarLeft(4)
		turns := fmt.Sprint(t.TurnRemaining(), t.GunTurnRemaining(), t.RadarTurnRemaining())
		d.note(t, fmt.Sprintf("%v %s %v", t.DistanceRemaining(), turns, t.Velocity()))
		d.note(t, fmt.Sprint(t.SetFire(9), t.SetFire(1), t.Energy(), t.GunHeat()))
	}).expect(t, "false@0 -7 -1 -2 -4 0@35 true false 97 1.6@35")
}

func TestStopAndResumeWithRobocodesQuirk(t *testing.T) {
	var d actionLog
	bot := testscene.Advanced(func(t *bots.Tank) {
		pause := func(stop ...func()) {
			for i, stop := range stop {
				t.SetAhead(float64(100 * (i + 1)))
				stop()
			}
			t.SetResume()
			d = append(d, fmt.Sprint(t.DistanceRemaining()))
		}
		pause(t.Stop) // a round begins stopped, so this restores what an earlier one saved
		pause(t.Stop, t.SetStop)
		pause(t.SetStop, t.StopOverwrite)
		pause(t.Stop, t.Stop, t.SetStopOverwrite)
		t.SetAhead(0)
		t.Resume()
		d = append(d, fmt.Sprint(t.DistanceRemaining()))
	})
	entrants := []arena.Entrant{testscene.At(bot, 100, 200, 0), testscene.At(gunner, 100, 100, 0)}
	testscene.Run(t, arena.Battle{Rounds: 2, Entrants: entrants})
	d.expect(t, "0 100 200 300 0 300 100 200 300 0")
}

func TestMemoryLastsForABattleAndIsEachTanksOwn(t *testing.T) {
	type rounds int
	type other int
	var d actionLog
	bot := testscene.Advanced(func(t *bots.Tank) {
		*bots.Memory[rounds](t)++
		played, untouched := *bots.Memory[rounds](&t.SimpleTank), *bots.Memory[other](t)
		d = append(d, fmt.Sprintf("%d/%d:%d,%d", t.Round(), t.Rounds(), played, untouched))
	})
	testscene.Duel(t, 2, bot, bot)
	testscene.Duel(t, 1, bot, gunner)
	d.expect(t, "1/2:1,0 1/2:1,0 2/2:2,0 2/2:2,0 1/1:1,0")
}

func TestEachTankAndRoundGetsOtherRandomNumbers(t *testing.T) {
	seen := map[uint64]bool{}
	bot := testscene.Advanced(func(t *bots.Tank) { seen[t.Rand().Uint64()] = true })
	testscene.Duel(t, 2, bot, bot)
	testscene.Duel(t, 2, bot, bot)
	if len(seen) != 4 {
		t.Errorf("%d different numbers, want 4 that the same seed repeats", len(seen))
	}
}

func TestAFaultyBotIsDisabledAndNamedWithItsLine(t *testing.T) {
	nan := math.NaN()
	var none map[int]int
	for _, c := range []struct {
		want string
		run  func(*bots.Tank)
	}{
		{`panicked at tank_test.go:\d+: oops`, func(*bots.Tank) { panic("oops") }},
		{`panicked at tank_test.go:\d+: assignment to entry`, func(t *bots.Tank) {
			t.OnScannedRobot(func(bots.ScannedRobot) { none[0] = 1 })
		}},
		{`panicked at tank_test.go:\d+: .*divide by zero`, func(t *bots.Tank) {
			t.WaitFor(func() bool { return 9/(5-t.Tick()) < 0 })
		}},
		{`ordered NaN as a distance at tank_test.go:\d+`, func(t *bots.Tank) { t.Back(nan) }},
		{`ordered NaN as a turn at`, func(t *bots.Tank) { t.SetTurnRight(bots.Angle(nan)) }},
		{`ordered NaN as a turn of the gun`, func(t *bots.Tank) { t.TurnGunLeft(bots.Angle(nan)) }},
		{`ordered NaN as a turn of the radar`, func(t *bots.Tank) { t.SetTurnRadarLeft(bots.Angle(nan)) }},
		{`ordered NaN as a shot's power`, func(t *bots.Tank) { t.Fire(nan) }},
		{`ordered NaN as a speed limit`, func(t *bots.Tank) { t.SetMaxVelocity(nan) }},
		{`ordered NaN as a turn rate`, func(t *bots.Tank) { t.SetMaxTurnRate(bots.Angle(nan)) }},
		{`gave a blocking command inside a condition`, func(t *bots.Tank) {
			t.WaitFor(func() bool { return t.Tick() > 2 && t.Fire(1) })
		}},
		{`chose the priority 100`, func(t *bots.Tank) { t.SetEventPriority(bots.HitWall{}, 100) }},
		{`read the parameter "speed", which is not in its Par`, func(t *bots.Tank) { t.Param("speed") }},
	} {
		var last arena.TankView
		buggy := bots.Bot{Name: "buggy", Run: func(t *bots.Tank) {
			t.SetAhead(200)
			c.run(t)
		}}
		battle := arena.Battle{
			Entrants: []arena.Entrant{testscene.At(buggy, 100, 100, 0), testscene.Duck(100, 500)},
			Ticks:    20,
			OnTick:   func(v *arena.View) { last = v.Tanks[0] },
		}
		result, err := battle.Run(t.Context())
		fault := fmt.Sprint(result.Standings[0].Fault)
		if err != nil || !regexp.MustCompile("^buggy is disabled: it "+c.want).MatchString(fault) {
			t.Errorf("got %s and %v, want %s", fault, err, c.want)
		}
		disabled := last.Energy == 0 && last.Velocity == 0 && last.Fault != nil
		if !disabled || result.Ticks != 20 {
			t.Errorf("%s: ended as %+v", c.want, last)
		}
	}
}

func TestADisabledBotIsNotRevivedByItsBulletButPlaysTheNextRound(t *testing.T) {
	bot := testscene.Advanced(func(t *bots.Tank) {
		for t.Round() > 1 || t.Tick() < 33 {
			t.Fire(3)
		}
		panic("oops")
	})
	entrants := []arena.Entrant{testscene.At(bot, 100, 100, 0), testscene.Duck(100, 300)}
	battle := arena.Battle{Rounds: 2, Entrants: entrants}
	battle.OnTick = func(v *arena.View) {
		if tank := v.Tanks[0]; tank.Fault != nil && tank.Energy != 0 {
			t.Errorf("revived at tick %d", v.Tick)
		}
	}
	result, err := battle.Run(t.Context())
	if err != nil || result.Standings[0].Faults != 1 || result.Standings[0].Firsts != 1 {
		t.Errorf("got %+v and %v", result, err)
	}
}

func TestDrawingsAndLogsLastOneTickAndAreBounded(t *testing.T) {
	film := testscene.Play(t, 2, testscene.Duck(500, 500), testscene.At(testscene.Advanced(func(t *bots.Tank) {
		t.Logf("I am %s\n", t.Name())
		t.DrawLine(t.Position(), bots.Point{X: 1, Y: 2}, 0xff0000)
		t.DrawCircle(t.Position(), 5, 0x00ff00)
		t.DrawPoint(bots.Point{X: math.NaN()}, 0)
		t.Execute()
		for range 5000 {
			t.DrawPoint(t.Position(), 0)
			t.Logf("a%s", strings.Repeat("é", 600))
		}
	}), 100, 200, 0))
	track := film.Track(1)
	const want = "[I am advanced] [{line 100 200 1 2 0 16711680} {circle 100 200 0 0 5 65280}]"
	if got := fmt.Sprint(track[0].Log, track[0].Shapes); got != want {
		t.Errorf("got %s", got)
	}
	v := track[1]
	cutToLimits := len(v.Shapes) == 2000 && len(v.Log) == 100 && len(v.Log[0]) == 999
	goneNextTick := len(track[2].Shapes) == 0 && len(track[2].Log) == 0
	if !cutToLimits || !goneNextTick {
		t.Errorf("%d shapes and %d lines of %d bytes, and then %+v", len(v.Shapes), len(v.Log), len(v.Log[0]), track[2])
	}
}

func TestDescriptionsAreChecked(t *testing.T) {
	run, speed := gunner.Run, bots.Param{Name: "speed", Value: 4, Max: 8}
	for want, bot := range map[string]bots.Bot{
		"cannot name a bot":       {Name: "My Bot", Run: run},
		"exactly one":             {Name: "a"},
		"cannot name a parameter": {Name: "a", Run: run, Params: []bots.Param{{Name: "a=b"}}},
		"two parameters":          {Name: "a", Run: run, Params: []bots.Param{speed, speed}},
		"from 0 to 0, not 4":      {Name: "a", Run: run, Params: []bots.Param{{Name: "speed", Value: 4}}},
	} {
		if err := bot.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	usual := bots.Bot{Name: "a", Run: run, Params: []bots.Param{speed}}
	fast, err := usual.With("speed", 8)
	if err != nil || fast.Params[0].Value != 8 || usual.Params[0].Value != 4 {
		t.Errorf("got %+v from %+v, and %v", fast, usual, err)
	}
	if _, err := usual.With("sped", 8); err == nil {
		t.Error("set a parameter that does not exist")
	}
}

func TestGeometry(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := bots.Angle(rapid.Float64Range(-1000, 1000).Draw(t, "angle"))
		distance := rapid.Float64Range(1, 1000).Draw(t, "distance")
		same := func(b bots.Angle) bool { return math.Abs(b.Sin()-a.Sin())+math.Abs(b.Cos()-a.Cos()) < 1e-9 }
		abs, rel := a.Absolute(), a.Relative()
		outOfRange := abs < 0 || abs > 360 || rel < -180 || rel >= 180
		if outOfRange || !same(abs) || !same(rel) {
			t.Fatalf("wrapped to %g and %g", abs, rel)
		}
		p, field := bots.Point{X: 300, Y: 200}, bots.Field{Width: 800, Height: 600}
		q := p.Project(a, distance)
		if !same(p.HeadingTo(q)) || !same(bots.Radians(a.Radians())) || math.Abs(p.DistanceTo(q)-distance) > 1e-9 {
			t.Fatalf("projected to %v", q)
		}
		if inside := field.Clamp(q, 18); !field.Contains(inside, 18) || (inside == q) != field.Contains(q, 18) {
			t.Fatalf("clamped %v to %v", q, inside)
		}
	})
	if east := (bots.Point{}).HeadingTo(bots.Point{X: 1}); east != 90 {
		t.Errorf("east is %g", east)
	}
}
