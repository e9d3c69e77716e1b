package arena_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/sample"
	"tankd/internal/seat"
	"tankd/internal/testkit/testscene"
)

var leash = arena.Leash{Distance: 6, Angle: rules.Radians(10)}

// fakeBody goes wherever move says, given the plan and where it was.
type fakeBody struct {
	move   func(arena.Plan, arena.Pose) arena.Pose
	failAt int
	calls  *[]string

	at    arena.Pose
	plans []arena.Plan
}

var errFlat = errors.New("the battery is flat")

func (b *fakeBody) note(call string) {
	if b.calls != nil {
		*b.calls = append(*b.calls, call)
	}
}

func (b *fakeBody) Place(at arena.Pose) error {
	b.note("place")
	b.at = at
	return nil
}

func (b *fakeBody) Follow(p arena.Plan) {
	b.note("follow")
	b.plans = append(b.plans, p)
}

func (b *fakeBody) Await() (arena.Report, error) {
	b.note("await")
	if len(b.plans) == b.failAt {
		return arena.Report{}, errFlat
	}
	b.at = b.move(b.plans[len(b.plans)-1], b.at)
	sensors := arena.Sensors{BatteryVolts: 7.4, GyroRadiansPerSecond: math.Pi}
	return arena.Report{Pose: b.at, Leash: leash, Sensors: sensors}, nil
}

func followsExactly(p arena.Plan, _ arena.Pose) arena.Pose { return p.To }

func carriedTo(to arena.Pose) func(arena.Plan, arena.Pose) arena.Pose {
	return func(arena.Plan, arena.Pose) arena.Pose { return to }
}

// sluggish covers only part of the way to the plan in each tick.
func sluggish(share float64) func(arena.Plan, arena.Pose) arena.Pose {
	return func(p arena.Plan, at arena.Pose) arena.Pose {
		return arena.Pose{X: at.X + share*(p.To.X-at.X), Y: at.Y + share*(p.To.Y-at.Y),
			Heading: at.Heading + share*rules.Relative(p.To.Heading-at.Heading)}
	}
}

func on(body *fakeBody, e arena.Entrant) arena.Entrant {
	e.Body = body
	return e
}

func TestNoiseWithinTheLeashChangesNothing(t *testing.T) {
	noise := rand.New(rand.NewPCG(1, 2))
	battle := battleOf(3000, sample.Walls, sample.Tracker)
	battle.Entrants[0].Body = &fakeBody{move: func(p arena.Plan, _ arena.Pose) arena.Pose {
		return arena.Pose{
			X: p.To.X + 4*noise.Float64(), Y: p.To.Y - 4*noise.Float64(), Heading: p.To.Heading + 0.17*noise.Float64(),
		}
	}}
	driven, ideal := testscene.Run(t, battle), testscene.Run(t, battleOf(3000, sample.Walls, sample.Tracker))
	if !reflect.DeepEqual(driven, ideal) {
		t.Errorf("driven %+v, ideal %+v", driven, ideal)
	}
}

func TestPlansCarryTheMoveTheGunShotsAndImpacts(t *testing.T) {
	var calls []string
	var sensors bots.Sensors
	body := &fakeBody{move: followsExactly, calls: &calls}
	bot := testscene.Advanced(func(t *bots.Tank) {
		t.SetTurnGunLeft(30)
		t.Ahead(1000)
		t.Fire(1)
		sensors, _ = t.Sensors()
	})
	duck := on(&fakeBody{move: followsExactly, calls: &calls}, testscene.Duck(500, 100))
	film := testscene.Play(t, 60, on(body, testscene.At(bot, 100, 300, 0)), duck)
	if got := strings.Join(calls[:6], " "); got != "place place follow follow await await" {
		t.Errorf("the first calls were %s", got)
	}
	crash, track := film.When(0, seat.HitWall)[0], film.Track(0)
	for i, p := range body.plans {
		tick := i + 1
		if p.From != track[i].Pose || p.To != track[tick].Pose || p.Velocity != track[tick].Velocity ||
			p.Fired != (tick == crash+1) || (p.Impact == 8) != (tick == crash) ||
			(tick > 1 && !near(rules.Degrees(p.Gun), -30)) {
			t.Errorf("tick %d: %+v", tick, p)
		}
	}
	want := (bots.Sensors{Position: bots.Point{X: 100, Y: 582}, GyroPerSecond: 180, BatteryVolts: 7.4})
	if sensors != want {
		t.Errorf("the bot read %+v, want %+v", sensors, want)
	}
}

func TestAHeldTankShowsAsHeldAndThenReachesItsGoal(t *testing.T) {
	body := &fakeBody{}
	body.move = func(p arena.Plan, at arena.Pose) arena.Pose {
		if len(body.plans) <= 30 {
			return at
		}
		return p.To
	}
	var ended int
	film := testscene.Play(t, 100, on(body, testscene.At(testscene.Advanced(func(t *bots.Tank) {
		t.Ahead(100)
		ended = t.Tick()
	}), 100, 100, 0)), testscene.Duck(500, 100))
	if held, last := film.Track(0)[30].Pose.Y, film.Last(0).Pose.Y; !near(held, 106) || !near(last, 200) || ended < 40 {
		t.Errorf("at y=%g while held and %g in the end; Ahead returned at tick %d", held, last, ended)
	}
}

func TestATankTurnedByHandTurnsItsGunAndRadarAndScans(t *testing.T) {
	var remaining bots.Angle
	bot := testscene.Advanced(func(t *bots.Tank) {
		t.Execute()
		remaining = t.TurnRemaining()
	})
	body := &fakeBody{move: carriedTo(arena.Pose{X: 100, Y: 100, Heading: rules.Radians(100)})}
	film := testscene.Play(t, 3, on(body, testscene.At(bot, 100, 100, 0)), testscene.Duck(300, 300))
	tank := film.Track(0)[1]
	partsOutOfLine := tank.GunHeading != tank.Pose.Heading || tank.RadarHeading != tank.GunHeading
	if !near(tank.Pose.Heading, math.Pi/2) || partsOutOfLine {
		t.Errorf("got %+v, want everything at 90°", tank)
	}
	if scans := film.When(0, seat.ScannedRobot); len(scans) == 0 || scans[0] != 1 || remaining != 0 {
		t.Errorf("scans at %v and %g of a turn remaining; want a scan at 1 and no turn", scans, remaining)
	}
}

func TestBlockingCommandsEndAtTheirGoalsOnASluggishBody(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		turn := bots.Angle(rapid.Float64Range(-170, 170).Draw(r, "turn"))
		distance := rapid.Float64Range(-250, 250).Draw(r, "distance")
		start := bots.Point{X: 400, Y: 300}
		var heading bots.Angle
		var end bots.Point
		bot := testscene.Advanced(func(t *bots.Tank) {
			t.TurnRight(turn)
			heading = t.Heading()
			t.Ahead(distance)
			end = t.Position()
		})
		body := &fakeBody{move: sluggish(rapid.Float64Range(0.2, 1).Draw(r, "share"))}
		testscene.Play(t, 400, on(body, testscene.At(bot, start.X, start.Y, 0)), testscene.Duck(30, 30))
		// The last tick's pull comes after the order has finished, and is not made up for.
		if (heading-turn).Relative().Abs() > 10 || end.DistanceTo(start.Project(heading, distance)) > 2 {
			r.Fatalf("ended at %v, heading %g", end, heading)
		}
	})
}

func TestAPullNeverLeavesTheFieldOrEntersATank(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		to := arena.Pose{X: rapid.Float64Range(-100, 300).Draw(r, "x"), Y: rapid.Float64Range(-100, 300).Draw(r, "y")}
		carried := on(&fakeBody{move: carriedTo(to)}, testscene.Duck(60, 60))
		film := testscene.Play(t, 2, carried, testscene.Duck(110, 80))
		at := film.Last(0).Pose
		gap := max(math.Abs(at.X-110), math.Abs(at.Y-80))
		if at.X < 18 || at.Y < 18 || gap < 36-1e-4 || len(film.When(0, seat.HitWall)) > 0 {
			r.Fatalf("pulled to %v", at)
		}
		stopped := at.X < 18.01 || at.Y < 18.01 || gap < 36.01
		if !stopped && math.Hypot(at.X-to.X, at.Y-to.Y) > 6+1e-9 {
			r.Fatalf("left at %v, beyond the leash, with nothing in the way", at)
		}
	})
}

func TestADeadTanksBodyGetsNoMorePlans(t *testing.T) {
	body := &fakeBody{move: followsExactly}
	victim := on(body, testscene.Duck(100, 200))
	film := testscene.Play(t, 300, testscene.At(gunner, 100, 100, 0), victim, testscene.Duck(500, 500))
	death := slices.IndexFunc(film.Track(1), func(v arena.TankView) bool { return !v.Alive })
	if len(body.plans) != death-1 {
		t.Errorf("%d plans for a tank that died at tick %d", len(body.plans), death)
	}
}

func TestABodysFailureEndsTheBattleWithTheResultsSoFar(t *testing.T) {
	failing := on(&fakeBody{move: followsExactly, failAt: 200}, testscene.At(gunner, 100, 100, 0))
	battle := arena.Battle{Entrants: []arena.Entrant{failing, testscene.Duck(100, 200)}}
	result, err := battle.Run(t.Context())
	if !errors.Is(err, errFlat) || result.Standings[0].Firsts != 1 || result.Rounds != 2 {
		t.Errorf("got %+v and %v", result, err)
	}
	impossible := on(&fakeBody{move: carriedTo(arena.Pose{X: math.NaN()})}, testscene.Duck(50, 50))
	battle.Entrants = []arena.Entrant{impossible, testscene.Duck(100, 200)}
	if _, err := battle.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "impossible pose") {
		t.Errorf("got %v", err)
	}
}
