package driven_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/bots"
	"tankd/control"
	"tankd/hal"
	"tankd/internal/game/catalogue"
	"tankd/internal/game/driven"
	"tankd/internal/seat"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/plane"
	"tankd/internal/tank/rig"
	"tankd/internal/testkit/need"
)

// duel is a bot on a simulated tank that starts on its mark, against a bot with an ideal body.
type duel struct {
	arena.Battle
	*rig.Rig
	body *driven.Body
}

func named(tb testing.TB, name string) bots.Bot {
	tb.Helper()
	all, err := catalogue.New()
	if err != nil {
		tb.Fatal(err)
	}
	bot, err := all.Find(name)
	if err != nil {
		tb.Fatal(err)
	}
	return bot
}

func newDuel(tb testing.TB, ours bots.Bot, theirs string, s rig.Simulation, sets ...string) *duel {
	tb.Helper()
	r := simulated(tb, s, sets...)
	body, err := driven.Simulated(tb.Context(), r)
	if err != nil {
		tb.Fatal(err)
	}
	return &duel{Rig: r, body: body, Battle: arena.Battle{Seed: s.Seed, Rounds: 1, Entrants: []arena.Entrant{
		{Name: ours.Name, Seat: ours.Seat(), Body: body, Start: &body.Scale.Mark},
		{Name: theirs, Seat: named(tb, theirs).Seat()},
	}}}
}

func (d *duel) play(tb testing.TB) arena.Result {
	tb.Helper()
	result, err := d.Run(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func TestBubonicHitsTheFieldsWallsAndNotTheRealOnes(t *testing.T) {
	t.Parallel()
	need.Long(t)
	for seed := range uint64(24) {
		// Half on the default chassis, with and without encoders, and half on others that have not been calibrated.
		s, encoders := rig.Simulation{Seed: seed}, "encoders.enabled=true"
		if seed%2 == 1 {
			s.Chassis = seed
		} else if seed%4 == 2 {
			encoders = "encoders.enabled=false"
		}
		d := newDuel(t, named(t, "bubonic"), "randommovement", s, encoders)
		if hits, contacts := d.play(t).Standings[0].WallHits, d.World.Truth.WallContacts(); hits == 0 || contacts != 0 {
			t.Errorf("%+v, %s: %d wall events and %d real contacts", s, encoders, hits, contacts)
		}
	}
}

func TestEveryBotRunsOnPWMAndAGyroAlone(t *testing.T) {
	t.Parallel()
	need.Long(t)
	all, _ := catalogue.New()
	for _, bot := range all {
		d := newDuel(t, bot, "crazy", rig.Simulation{Seed: 3}, "encoders.enabled=false", "battery.enabled=false")
		ours := d.play(t).Standings[0]
		acted := ours.Shots > 0 || ours.MeanSpeed() > 0
		if ours.Fault != nil || acted == (bot.Name == "sittingduck") || d.World.Truth.WallContacts() != 0 {
			t.Errorf("%+v, with %d contacts", ours, d.World.Truth.WallContacts())
		}
	}
}

func TestWithinTheLeashABotSeesTheRulesExactly(t *testing.T) {
	t.Parallel()
	var ended arena.Pose
	bot := bots.Bot{Name: "exact", Run: func(t *bots.Tank) {
		t.Ahead(100)
		t.TurnRight(90)
		t.Ahead(1000)
	}}
	d := newDuel(t, bot, "sittingduck", rig.Simulation{Seed: 1})
	d.Entrants[1].Start = &arena.Pose{X: 50, Y: 50}
	d.Ticks, d.OnTick = 150, func(v *arena.View) { ended = v.Tanks[0].Pose }
	d.play(t)
	if ended.X != 782 || math.Abs(ended.Y-400) > 1e-9 || ended.Heading != math.Pi/2 {
		t.Errorf("even hitting the wall at full speed should pull nothing: %+v", ended)
	}
}

func TestAHandShowsWithinATickOfPassingTheLeash(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		bot  func(*bots.Tank)
		hand func(*duel)
		// shows reports whether the bot sees something other than what the rules alone would give.
		shows func(now, before *arena.TankView) bool
	}{
		"turned": {
			func(*bots.Tank) {},
			func(d *duel) { d.World.Truth.Twist(1, 200*time.Millisecond) },
			func(now, _ *arena.TankView) bool { return now.Pose.Heading != 0 },
		},
		"held": {
			func(t *bots.Tank) { t.Ahead(250) },
			func(d *duel) { d.World.Truth.Hold(true) },
			func(now, before *arena.TankView) bool { return now.Pose.Y-before.Pose.Y < now.Velocity-1e-9 },
		},
	} {
		d := newDuel(t, bots.Bot{Name: name, Run: c.bot}, "sittingduck", rig.Simulation{Seed: 1})
		d.Entrants[1].Start = &arena.Pose{X: 50, Y: 50}
		var passed, shown time.Duration
		d.Watch(func(s *loop.Step) {
			at, plan := d.body.Scale.InGame(s.State.Pose), d.body.Scale.InGame(s.State.Target)
			off := math.Hypot(at.X-plan.X, at.Y-plan.Y) > 6
			askew := math.Abs(rules.Relative(at.Heading-plan.Heading)) > rules.Radians(10)
			if (off || askew) && passed == 0 {
				passed = s.Readings.Now
			}
		})
		var before arena.TankView
		d.Ticks, d.OnTick = 20, func(v *arena.View) {
			if v.Tick > 0 && shown == 0 && c.shows(&v.Tanks[0], &before) {
				shown = d.Latest().Readings.Now
			}
			before = v.Tanks[0]
			if v.Tick == 12 {
				c.hand(d)
			}
		}
		if _, err := d.Run(t.Context()); err != nil && !errors.Is(err, control.Stalled) {
			t.Errorf("%s: %v", name, err)
		}
		if passed == 0 || shown < passed-control.Period || shown > passed+d.body.Scale.Tick {
			t.Errorf("%s: passed the leash at %v, and shown at %v", name, passed, shown)
		}
	}
}

func TestALostTankIsPutBackAndItsBotNoticesNothing(t *testing.T) {
	t.Parallel()
	d := newDuel(t, named(t, "walls"), "sittingduck", rig.Simulation{Seed: 1})
	d.Entrants[0].Seat = bots.Bot{Name: "laps", Run: func(t *bots.Tank) {
		for {
			t.Ahead(1000)
			t.TurnRight(90)
		}
	}}.Seat()
	d.Entrants[1].Start = &arena.Pose{X: 300, Y: 200}
	var before arena.Pose
	d.Ticks, d.OnTick = 700, func(v *arena.View) {
		now := v.Tanks[0].Pose
		if v.Tick > 0 && math.Hypot(now.X-before.X, now.Y-before.Y) > rules.MaxVelocity+2 {
			t.Errorf("tick %d: jumped from %+v to %+v", v.Tick, before, now)
		}
		before = now
	}
	d.play(t)
	if d.body.PutBack == 0 || d.World.Truth.WallContacts() != 0 {
		t.Errorf("put back %d times, with %d contacts", d.body.PutBack, d.World.Truth.WallContacts())
	}
}

func TestBetweenRoundsTheTankDrivesHomeAndKeepsItsDrift(t *testing.T) {
	t.Parallel()
	d := newDuel(t, named(t, "bubonic"), "sittingduck", rig.Simulation{Seed: 1})
	jumps, before := 0, d.World.Truth.Pose()
	d.Watch(func(s *loop.Step) {
		if s.Orders.Place != nil || plane.PositionOf(before).DistanceTo(plane.PositionOf(d.World.Truth.Pose())) > 0.02 {
			jumps++
		}
		before = d.World.Truth.Pose()
	})
	var atStart []hal.Metres
	d.Rounds, d.OnTick = 2, func(v *arena.View) {
		if v.Tick == 0 {
			atStart = append(atStart, d.Latest().State.Uncertainty)
		}
	}
	d.play(t)
	// Each putting back is a move of the hull, and then a word to the controller.
	if jumps > 2*d.body.PutBack || len(atStart) != 2 || atStart[1] < 2*atStart[0] {
		t.Errorf("%d jumps, %d put back, and the rounds began with uncertainties %v", jumps, d.body.PutBack, atStart)
	}
}

func TestAFloorTooLargeForTheTanksAccuracyIsRefusedWithTheRemedy(t *testing.T) {
	t.Parallel()
	sets := []string{"floor.width=16m", "floor.height=12m", "floor.margin=40cm"}
	d := newDuel(t, named(t, "walls"), "sittingduck", rig.Simulation{Seed: 1}, sets...)
	_, err := d.Run(t.Context())
	if err == nil || !strings.Contains(err.Error(), "widen floor.margin") || d.World.Truth.WallContacts() != 0 {
		t.Errorf("%v, with %d contacts", err, d.World.Truth.WallContacts())
	}
}

func TestTheTurretFollowsTheGunAndTheTriggerTheShots(t *testing.T) {
	t.Parallel()
	bot := bots.Bot{Name: "gunner", Run: func(t *bots.Tank) {
		t.TurnGunRight(40)
		for {
			t.Fire(1)
		}
	}}
	d := newDuel(t, bot, "sittingduck", rig.Simulation{Seed: 1}, "trigger.pin=22")
	d.Ticks = 100
	shots := d.play(t).Standings[0].Shots
	angle, pulls := d.World.Truth.Gun()
	if math.Abs(float64(angle)+rules.Radians(40)) > 1e-6 || pulls != shots || shots == 0 {
		t.Errorf("the turret is at %v after %d pulls for %d shots", angle, pulls, shots)
	}
}

func TestASeedFixesTheRunBitForBit(t *testing.T) {
	t.Parallel()
	play := func(seed uint64) (control.State, []seat.Pose) {
		d := newDuel(t, named(t, "bubonic"), "randommovement", rig.Simulation{Seed: seed})
		var poses []seat.Pose
		d.OnTick = func(v *arena.View) { poses = append(poses, v.Tanks[0].Pose, v.Tanks[1].Pose) }
		d.play(t)
		return d.Latest().State, poses
	}
	state, poses := play(5)
	if again, posesAgain := play(5); again != state || !slices.Equal(poses, posesAgain) {
		t.Error("one seed gave two runs")
	}
	if other, _ := play(6); other == state {
		t.Error("two seeds gave one run")
	}
}

// BenchmarkBattle plays the main job unpaced. Time spent in putting the tank back does not count as played.
func BenchmarkBattle(b *testing.B) {
	var played time.Duration
	var seed uint64
	for b.Loop() {
		seed++
		d := newDuel(b, named(b, "bubonic"), "randommovement", rig.Simulation{Seed: seed})
		played += time.Duration(d.play(b).Ticks) * d.body.Scale.Tick
	}
	b.ReportMetric(float64(played)/float64(b.Elapsed()), "x-real-time")
}
