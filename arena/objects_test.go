package arena_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"tankd/arena"
	"tankd/bots"
	"tankd/internal/game/catalogue"
	"tankd/internal/seat"
	"tankd/internal/testkit/testscene"
)

// sensingBody is an followsExactly body, to whose reports a test adds.
type sensingBody struct {
	roomClaimingBody
	tick int
	add  func(tick int, r *arena.Report)
}

func (b *sensingBody) Await() (arena.Report, error) {
	r, err := b.roomClaimingBody.Await()
	b.tick++
	b.add(b.tick, &r)
	return r, err
}

// sensing enters a bot at (400, 100), facing north.
func sensing(bot bots.Bot, add func(tick int, r *arena.Report)) arena.Entrant {
	e := testscene.At(bot, 400, 100, 0)
	e.Body = &sensingBody{add: add}
	return e
}

func standing(id int, x, y float64) arena.Object {
	return arena.Object{ID: id, Pose: arena.Pose{X: x, Y: y}}
}

func always(objects ...arena.Object) func(int, *arena.Report) {
	return func(_ int, r *arena.Report) { r.Objects = objects }
}

var hunter = testscene.Simple(func(t *bots.SimpleTank) {
	t.OnScannedRobot(func(bots.ScannedRobot) { t.Fire(3) })
	for {
		t.Scan()
	}
})

func TestAnObjectIsScannedAsATankInItsPlaceWouldBe(t *testing.T) {
	sweeper := testscene.Advanced(func(t *bots.Tank) { t.TurnRadarRight(720) })
	object := testscene.Play(t, 20, sensing(sweeper, always(standing(7, 600, 300), standing(8, 810, 300))))
	tank := testscene.Play(t, 20, testscene.At(sweeper, 400, 100, 0), testscene.Duck(600, 300))
	when := tank.When(0, seat.ScannedRobot)
	if got := object.When(0, seat.ScannedRobot); len(got) == 0 || !slices.Equal(got, when) {
		t.Fatalf("seen at %v, and a tank at %v", got, when)
	}
	want := tank.Track(0)[when[0]].Events[0]
	want.Name = "object 7"
	if got := object.Track(0)[when[0]].Events; len(got) != 1 || got[0] != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestATankAloneWinsByDestroyingEveryObject(t *testing.T) {
	film := testscene.Play(t, 1000, sensing(hunter, func(tick int, r *arena.Report) {
		if tick < 70 || tick > 75 { // losing sight of them neither wins nor mends them
			r.Objects = []arena.Object{standing(1, 400, 200), standing(2, 400, 300)}
		}
	}))
	deaths, s := film.When(0, seat.RobotDeath), film.Standings[0]
	wrongTotals := s.Firsts != 1 || s.Hits != 14 || s.Score != 240
	if len(deaths) != 2 || !slices.Equal(film.When(0, seat.Win), deaths[1:]) || wrongTotals {
		t.Errorf("they died at %v, leaving %+v", deaths, s)
	}
}

func TestAnObjectThatStraysOffTheFieldMustStillBeDestroyed(t *testing.T) {
	film := testscene.Play(t, 1000, sensing(hunter, func(tick int, r *arena.Report) {
		strays := standing(2, 400, 300)
		if tick > 5 && tick < 200 {
			strays.Y = 610
		}
		r.Objects = []arena.Object{standing(1, 400, 200), strays, standing(3, 400, 620)} // the last is never in play
	}))
	deaths := film.When(0, seat.RobotDeath)
	if len(deaths) != 2 || deaths[0] > 200 || !slices.Equal(film.When(0, seat.Win), deaths[1:]) {
		t.Fatalf("they died at %v, and it won at %v", deaths, film.When(0, seat.Win))
	}
	got, want := film.Track(0)[200].Objects, []arena.ObjectView{{ID: 1}, {ID: 2, Energy: 100}}
	if !slices.Equal(got, want) {
		t.Errorf("a spectator sees %v, want %v", got, want)
	}
}

func TestNoBuiltInBotIsDisabledByAThingThatOutrunsItsBullets(t *testing.T) {
	all, err := catalogue.New()
	if err != nil {
		t.Fatal(err)
	}
	for _, bot := range all {
		film := testscene.Play(t, 300, sensing(bot, func(tick int, r *arena.Report) {
			const radius = 150
			round, speed := float64(tick)/6, 11+float64(tick%15) // the bullets' own speeds are among these
			r.Objects = []arena.Object{{ID: 1, Velocity: speed, Pose: arena.Pose{
				X: 400 + radius*math.Sin(round), Y: 350 + radius*math.Cos(round), Heading: round + math.Pi/2,
			}}}
		}))
		if track := film.Track(0); track[len(track)-1].Fault != nil {
			t.Error(track[len(track)-1].Fault)
		}
	}
}

func TestATankAloneWithNothingToHuntIsDrainedAndDoesNotWin(t *testing.T) {
	result := testscene.Run(t, arena.Battle{Entrants: []arena.Entrant{sensing(hunter, always())}, Rounds: 2})
	if s := result.Standings[0]; result.Rounds != 2 || s.Firsts != 0 || s.MeanDistance() != 0 {
		t.Errorf("%+v", result)
	}
}

func TestObjectsAreNothingToOtherTanksAndDoNotDecideTheirRound(t *testing.T) {
	others := 0
	counter := testscene.Advanced(func(t *bots.Tank) {
		t.Execute()
		others = t.Others()
	})
	sensor := sensing(counter, always(standing(1, 400, 200)))
	film := testscene.Play(t, 1000, sensor, testscene.At(hunter, 400, 400, 180))
	if s := film.Standings[1]; others != 2 || s.Firsts != 1 || s.Hits != 7 {
		t.Errorf("%d others, and %+v", others, s)
	}
}

func TestStoppingShortIsAHarmlessCollisionThatEndsTheOrder(t *testing.T) {
	for _, c := range []struct {
		obstacle arena.Obstacle
		want     arena.Event
	}{
		{
			arena.Obstacle{Object: 1, Bearing: 0.5},
			arena.Event{Kind: seat.HitRobot, Name: "object 1", Bearing: 0.5, Energy: 100, MyFault: true},
		},
		{arena.Obstacle{Object: 2, Bearing: -0.5}, arena.Event{Kind: seat.HitWall, Bearing: -0.5}},
		{arena.Obstacle{Bearing: 1, Turning: true}, arena.Event{Kind: seat.HitWall, Bearing: 1}},
	} {
		ended := 0
		bot := testscene.Advanced(func(t *bots.Tank) {
			if c.obstacle.Turning {
				t.TurnRight(180)
			} else {
				t.Ahead(300)
			}
			ended = t.Tick()
		})
		film := testscene.Play(t, 20, sensing(bot, func(tick int, r *arena.Report) {
			r.Objects = []arena.Object{standing(1, 100, 100)}
			if tick == 10 {
				r.Obstacle = &c.obstacle
			}
		}))
		then := film.Track(0)[10]
		stoppedUnharmed := then.Energy == 100 && then.Velocity == 0
		if !slices.Equal(then.Events, []arena.Event{c.want}) || !stoppedUnharmed || ended != 10 {
			t.Errorf("%+v: its order ended at %d, as %+v", c.obstacle, ended, then)
		}
	}
}

func TestAnImpossibleObjectEndsTheBattle(t *testing.T) {
	impossible := sensing(hunter, always(standing(1, math.NaN(), 0)))
	_, err := arena.Battle{Entrants: []arena.Entrant{impossible}}.Run(t.Context())
	if err == nil || !strings.Contains(err.Error(), "impossible object") {
		t.Error(err)
	}
}
