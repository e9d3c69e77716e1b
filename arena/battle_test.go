package arena_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"tankd/arena"
	"tankd/bots"
	"tankd/bots/randommovement"
	"tankd/bots/sample"
	"tankd/internal/seat"
	"tankd/internal/testkit/testscene"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func ExampleBattle_Run() {
	result, err := arena.Battle{
		Entrants: []arena.Entrant{
			{Name: "tracker", Seat: sample.Tracker.Seat()},
			{Name: "duck", Seat: sample.SittingDuck.Seat()},
		},
		Rounds: 10,
	}.Run(context.Background())
	fmt.Println(result.Standings[0].Firsts, result.Standings[1].Firsts, err)
	// Output: 10 0 <nil>
}

var gunner = testscene.Advanced(func(t *bots.Tank) {
	for {
		t.Fire(3)
	}
})

func near(a, b float64) bool { return math.Abs(a-b) < 1e-6 }

func TestScoreOfAKillByBullets(t *testing.T) {
	s := testscene.Play(t, 0, testscene.At(gunner, 100, 100, 0), testscene.Duck(100, 200)).Standings
	// 100 of damage and a fifth of that for the kill, 50 for outliving the duck and 10 for being the last.
	loserHasNothing := s[1].Score == 0 && s[1].Firsts == 0
	if !near(s[0].Score, 180) || s[0].Firsts != 1 || s[0].Hits != 7 || s[0].Shots != 7 || !loserHasNothing {
		t.Errorf("got %+v", s)
	}
	if s[0].MeanDistance() != 100 || s[0].MeanSpeed() != 0 {
		t.Errorf("mean distance %g and speed %g", s[0].MeanDistance(), s[0].MeanSpeed())
	}
}

func TestScoreOfAKillByRamming(t *testing.T) {
	rammer := testscene.Advanced(func(t *bots.Tank) {
		for {
			t.Ahead(100)
		}
	})
	s := testscene.Play(t, 0, testscene.At(rammer, 100, 100, 0), testscene.Duck(100, 200)).Standings
	const rams = 167
	if want := rams*1.2 + 0.3*rams*0.6 + 60; !near(s[0].Score, want) || s[0].Firsts != 1 {
		t.Errorf("got %+v, want a score of %g", s[0], want)
	}
}

func TestMeleeSurvivalAndSharedFirsts(t *testing.T) {
	film := testscene.Play(t, 0, testscene.At(gunner, 100, 100, 0),
		testscene.Duck(100, 200), testscene.Duck(500, 100), testscene.Duck(500, 500))
	// The gunner then wastes its energy, and the idle rule takes it before the last two ducks, which go together.
	for i, want := range []struct {
		score  float64
		firsts int
	}{{170, 0}, {0, 0}, {100, 1}, {100, 1}} {
		if s := film.Standings[i]; !near(s.Score, want.score) || s.Firsts != want.firsts {
			t.Errorf("tank %d: got %+v, want %+v", i, s, want)
		}
	}
	if got := film.Last(2).Name + "," + film.Standings[2].Name; got != "duck (2),duck" {
		t.Errorf("the names in play and in the result are %s", got)
	}
}

func TestOnlyAdvancedBotsAreHurtByWalls(t *testing.T) {
	film := testscene.Play(t, 60,
		testscene.At(testscene.Simple(func(t *bots.SimpleTank) { t.Ahead(500) }), 100, 400, 0),
		testscene.At(testscene.Advanced(func(t *bots.Tank) { t.Ahead(500); t.Back(10) }), 300, 400, 0))
	if simple, advanced := film.Last(0).Energy, film.Last(1).Energy; simple != 100 || advanced != 97 {
		t.Errorf("energies %g and %g, want 100 and 97", simple, advanced)
	}
	if s := film.Standings[1]; s.WallHits != 1 || s.Reversals != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestTheSeedFixesTheBattleWhetherWatchedOrNot(t *testing.T) {
	battle := func(seed uint64) arena.Battle {
		b := battleOf(3000, randommovement.Bot, sample.Tracker, sample.Crazy)
		b.Seed = seed
		return b
	}
	first := testscene.Run(t, battle(7))
	if again := testscene.Record(t, battle(7)).Result; !reflect.DeepEqual(first, again) {
		t.Errorf("one seed gave %+v and %+v", first, again)
	}
	if reflect.DeepEqual(first, testscene.Run(t, battle(8))) {
		t.Error("two seeds gave one result")
	}
}

func TestFixedStartsAreKeptAndRandomOnesAvoidThem(t *testing.T) {
	battle := arena.Battle{Field: arena.Field{Width: 200, Height: 200}, Rounds: 30,
		Entrants: []arena.Entrant{testscene.Anywhere(sample.Tracker), testscene.Duck(100, 100)}}
	seen := map[arena.Pose]bool{}
	for _, frame := range testscene.Record(t, battle).Frames {
		if frame.Tick != 0 {
			continue
		}
		at := frame.Tanks[0].Pose
		seen[at] = true
		off := max(math.Abs(at.X-100), math.Abs(at.Y-100))
		fixedOneMoved := frame.Tanks[1].Pose != (arena.Pose{X: 100, Y: 100})
		if off < 36 || off > 64 || fixedOneMoved {
			t.Errorf("round %d began at %v and %v", frame.Round, at, frame.Tanks[1].Pose)
		}
	}
	if len(seen) != 30 {
		t.Errorf("%d different starts in 30 rounds", len(seen))
	}
}

func TestTheTickLimitIsANormalEndAndOnlyDecidedRoundsAreReported(t *testing.T) {
	var decided arena.Result
	film := testscene.Record(t, arena.Battle{
		Entrants: []arena.Entrant{testscene.At(gunner, 100, 100, 0), testscene.Duck(100, 200)}, Ticks: 350,
		OnRound: func(round int, r arena.Result) {
			decided.Add(r)
			if round != decided.Rounds {
				t.Errorf("round %d came as number %d", decided.Rounds, round)
			}
		},
	})
	if film.Ticks != 350 || film.Rounds != 3 || decided.Rounds != 2 || film.Standings[0].Firsts != 2 {
		t.Errorf("got %+v, of which decided %+v", film.Result, decided)
	}
	if last := film.Last(0); last.Score != film.Standings[0].Score || last.Score <= 360 || last.Firsts != 2 {
		t.Errorf("the last view has %+v", last)
	}
}

func TestACancelledBattleStopsAtOnceWithItsResultsSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	battle := battleOf(0, sample.Walls, sample.Crazy)
	battle.OnTick = func(v *arena.View) {
		if v.Tick == 42 {
			cancel()
		}
	}
	if result, err := battle.Run(ctx); !errors.Is(err, context.Canceled) || result.Ticks != 42 {
		t.Errorf("got %d ticks and %v", result.Ticks, err)
	}
}

func TestImpossibleBattlesAreRefused(t *testing.T) {
	pair := []arena.Entrant{testscene.Duck(50, 50), testscene.Duck(150, 150)}
	for want, battle := range map[string]arena.Battle{
		"2 to 100 tanks": {Entrants: pair[:1]},
		"each side":      {Entrants: pair, Field: arena.Field{Width: math.NaN(), Height: 600}},
		"negative":       {Entrants: pair, Rounds: -1},
		"no seat":        {Entrants: []arena.Entrant{pair[0], {Name: "empty"}}},
		"cannot start":   {Entrants: []arena.Entrant{pair[0], testscene.Duck(math.NaN(), 50)}},
		"starts inside":  {Entrants: []arena.Entrant{pair[0], testscene.Duck(85, 50)}},
	} {
		if _, err := battle.Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// rawSeat writes its orders directly, as a seat in another process would.
type rawSeat struct {
	order func(*seat.Orders)
	calls *[]string
	turn  *seat.Turn
}

func (s *rawSeat) Simple() bool                      { return false }
func (s *rawSeat) Begin(_ seat.Round, to *seat.Turn) { s.turn = to }
func (s *rawSeat) End()                              {}

func (s *rawSeat) Ask() bool {
	*s.calls = append(*s.calls, "ask")
	return true
}

func (s *rawSeat) Collect() error {
	*s.calls = append(*s.calls, "collect")
	s.order(&s.turn.Orders)
	return nil
}

func TestSeatsAreAllAskedFirstAndHeldToTheRules(t *testing.T) {
	var calls []string
	battle := arena.Battle{Ticks: 40}
	for _, order := range []func(*seat.Orders){
		func(o *seat.Orders) { o.Fire = 50 },
		func(o *seat.Orders) { o.MaxVelocity = 50 },
		func(o *seat.Orders) { o.Turn = math.NaN() },
	} {
		raw := &rawSeat{order: order, calls: &calls}
		battle.Entrants = append(battle.Entrants, arena.Entrant{Name: "raw", Seat: raw})
	}
	energy := 0.0
	battle.OnTick = func(v *arena.View) { energy = v.Tanks[0].Energy }
	result, err := battle.Run(t.Context())
	s := result.Standings
	wrongFaults := s[0].Faults != 0 || s[1].Faults != 1 || s[2].Faults != 1
	if err != nil || s[0].Shots != 1 || energy != 97 || wrongFaults {
		t.Errorf("got %+v, an energy of %g, and %v", s, energy, err)
	}
	if got := strings.Join(calls[:6], " "); got != "ask ask ask collect collect collect" {
		t.Errorf("the first calls were %s", got)
	}
}
