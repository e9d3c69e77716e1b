package perception_test

import (
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tankd/bots"
	"tankd/bots/randommovement"
	"tankd/bots/sample"
	"tankd/control"
	"tankd/hal"
	"tankd/internal/game/driven"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/perception"
	"tankd/internal/tank/plane"
	"tankd/internal/tank/rig"
	"tankd/internal/testkit/need"
	"tankd/sim"
)

func (o *outing) changes() (all []perception.Status) {
	for len(o.Perception.Changes()) > 0 {
		all = append(all, (<-o.Perception.Changes()).Status)
	}
	return all
}

func TestMeasuresAnyArenaAndFindsTheTankInIt(t *testing.T) {
	for i, sets := range [][]string{
		{"floor.width=2m", "floor.height=2m", "field.mark_heading=100deg"},
		{"floor.width=3.21m", "floor.height=7.5m", "lidar.ahead=6cm", "lidar.left=-3cm", "lidar.facing=180deg"},
		append([]string{"field.mark_x=100", "field.mark_y=500", "floor.boxes=2"}, cluttered...),
	} {
		c := configured(t, sets...)
		r := rig.Simulated(c, rig.Simulation{Seed: uint64(i)})
		floor := r.Config.Floor
		if math.Abs(float64(floor.Width-c.Floor.Width))+math.Abs(float64(floor.Height-c.Floor.Height)) > 0.011 || floor.Margin != 0.22 {
			t.Errorf("%v: %s", sets, r.SurveyNote)
		}
		r.Place(hal.Pose{X: 0.5, Y: 0.5, Heading: r.World.Truth.Pose().Heading + 30*plane.Degree})
		must(t, r.Arm(t.Context()))
		if metres, degrees := apart(r.Latest().State.Pose, r.World.Truth.Pose()); metres > 0.01 || degrees > 0.5 || !r.Located() {
			t.Errorf("%v: %.3f m and %.1f degrees off", sets, metres, degrees)
		}
	}
}

func TestAnArenaThatCannotBeMeasuredKeepsItsMargin(t *testing.T) {
	r := rig.Simulated(configured(t, "floor.width=40m", "floor.height=30m"), rig.Simulation{})
	if r.Surveyed || r.Config.Floor.Margin != 0.4 || !strings.Contains(r.SurveyNote, "must start on its mark") {
		t.Errorf("%+v: %s", r.Config.Floor, r.SurveyNote)
	}
}

func TestFallsBackOnDeadReckoningAndSaysSo(t *testing.T) {
	for name, fault := range map[string]struct {
		set  func(truth *sim.Tank, on bool)
		want perception.Status
	}{
		"silent": {(*sim.Tank).SilenceLidar, perception.Silent},
		"one wall moved out": {func(truth *sim.Tank, on bool) {
			truth.Enclose(map[bool]hal.Metres{true: 5.3, false: 4.8}[on], map[bool]hal.Metres{true: 4.1, false: 3.8}[on])
		}, perception.Misfit},
		"no walls": {func(truth *sim.Tank, on bool) { truth.Enclose(map[bool]hal.Metres{false: 4.8}[on], 3.8) }, perception.Misfit},
	} {
		o := newOuting(t, 1, 1)
		began := o.now()
		o.play(randommovement.Bot, 20*time.Second, func(hal.Pose) {
			since := o.now() - began
			fault.set(o.truth, since > 5*time.Second && since < 11*time.Second)
			if metres, degrees := o.off(); metres > 0.02 || degrees > 1 {
				t.Fatalf("%s: %.3f m and %.1f degrees off after %v", name, metres, degrees, since)
			}
		})
		if got := o.changes(); !slices.Equal(got, []perception.Status{perception.Located, fault.want, perception.Located}) || o.body.PutBack > 0 {
			t.Errorf("%s: %v, and put back %d times", name, got, o.body.PutBack)
		}
	}
}

func TestAsksForItsMarkOnlyWhenReallyLost(t *testing.T) {
	o := newOuting(t, 0, 1)
	if o.play(sample.Walls, 2*time.Minute, func(hal.Pose) {}); o.body.PutBack > 0 {
		t.Error("put back while its lidar worked")
	}
	o = newOuting(t, 1, 1)
	o.truth.SilenceLidar(true)
	if o.play(sample.Walls, 3*time.Minute, func(hal.Pose) {}); o.body.PutBack == 0 || o.truth.WallContacts() > 0 {
		t.Errorf("without scans it was put back %d times, and touched %d walls", o.body.PutBack, o.truth.WallContacts())
	}
}

func TestStopsShortOfAThingSaysWhichAndPlaysOn(t *testing.T) {
	for _, way := range []float64{1, -1} {
		o := newOuting(t, 0, 1)
		o.truth.Add(sim.Thing{Pose: plane.After(o.truth.Pose(), hal.Pose{X: hal.Metres(0.8 * way), Y: 0.12}), Length: 0.2, Width: 0.2})
		var collisions []driven.Collision
		var blocked bool
		o.play(bots.Bot{Name: "pusher", Run: func(tank *bots.Tank) {
			for len(collisions) < 10 {
				tank.SetAhead(1000 * way)
				tank.Execute()
			}
			tank.SetAhead(0)
			tank.TurnRight(90)
			tank.Ahead(100)
		}}, 20*time.Second, func(hal.Pose) {
			var collision driven.Collision
			if collision, blocked = o.body.Blocked(); blocked {
				collisions = append(collisions, collision)
			}
		})
		if len(collisions) < 10 || blocked || o.truth.ThingContacts() > 0 || o.truth.Pose().X < 2.8 {
			t.Fatalf("%d collisions and %d contacts, ending at %+v", len(collisions), o.truth.ThingContacts(), o.truth.Pose())
		}
		if got := collisions[5]; got.Object != o.body.Objects()[0].ID || got.Bearing > 0 || way*math.Cos(got.Bearing) < 0.7 {
			t.Errorf("%+v", got)
		}
	}
}

func TestNeverTouchesAnythingInACrowdedArena(t *testing.T) {
	need.Long(t)
	for seed, bot := range []bots.Bot{sample.Crazy, sample.SpinBot, sample.Walls} {
		o := newOuting(t, 0, uint64(seed), "floor.boxes=8", "floor.cars=2", "floor.clutter=20%")
		blocked := 0
		o.play(bot, time.Minute, func(hal.Pose) {
			if _, is := o.body.Blocked(); is {
				blocked++
			}
		})
		if blocked == 0 || o.truth.ThingContacts()+o.truth.WallContacts() > 0 {
			t.Errorf("%s: blocked for %d ticks, with %d contacts", bot.Name, blocked, o.truth.ThingContacts()+o.truth.WallContacts())
		}
	}
}

func TestASeedFixesTheRunAndItsStepsReplayWithoutTheLidar(t *testing.T) {
	var ends [2]hal.Pose
	for i := range ends {
		r := rig.Simulated(configured(t, "floor.boxes=10", "floor.people=2"), rig.Simulation{Seed: 7})
		replica, fixes, blocks := control.New(r.Model, r.Setup), 0, 0
		r.Watch(func(s *loop.Step) {
			_ = loop.Apply(replica, s.Orders) // a refusal to be armed shows in the state
			if replica.Step(s.Readings) != s.Outputs || replica.State() != s.State {
				t.Fatalf("the replay differs at %v", s.Readings.Now)
			}
			if s.Orders.Fix != nil {
				fixes++
			}
			blocks += int(s.State.Blocked)
		})
		r.Place(r.World.Truth.Pose())
		must(t, r.Arm(t.Context()))
		_, err := r.Do(t.Context(), r.Model.Move(r.World.Truth.Pose(), 2, 0.3))
		if must(t, err); fixes == 0 || blocks == 0 {
			t.Errorf("%d fixes and %d blocks", fixes, blocks)
		}
		ends[i] = r.World.Truth.Pose()
	}
	if ends[0] != ends[1] {
		t.Errorf("%+v", ends)
	}
}

func TestALidarChangesNothingOnAnOpenFloor(t *testing.T) {
	var ends [2]control.State
	for i, model := range []string{"lidar.model=none", "lidar.model=ld19"} {
		r := rig.Simulated(configured(t, model), rig.Simulation{Seed: 1, OpenFloor: true})
		must(t, r.Arm(t.Context()))
		step, err := r.Do(t.Context(), r.Model.Move(hal.Pose{}, 1, r.SpeedLimit))
		must(t, err)
		ends[i] = step.State
	}
	if ends[0] != ends[1] {
		t.Errorf("%+v", ends)
	}
}

func TestCarriedInMidGameItsBotIsShownTheNewPlace(t *testing.T) {
	o := newOuting(t, 1, 1, cluttered...)
	carriedAt := o.now() + 5*time.Second
	var once sync.Once
	o.play(randommovement.Bot, 12*time.Second, func(shown hal.Pose) {
		if o.now() > carriedAt {
			once.Do(func() { o.truth.Place(hal.Pose{X: 1.2, Y: 1.1, Heading: o.truth.Pose().Heading + 20*plane.Degree}) })
		}
		if metres, _ := apart(shown, o.truth.Pose()); o.now() > carriedAt+2*time.Second && metres > 0.04 {
			t.Fatalf("%.3f m off at %v", metres, o.now())
		}
	})
	if o.body.PutBack > 0 {
		t.Error("it asked for its mark")
	}
}

func TestAPanicOnTheRealClockStopsTheTankAndNotTheProgram(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := rig.Simulated(configured(t), rig.Simulation{})
		r.Perception.Watch(func(v *perception.View) {
			if v.Scan.At > 6*time.Second {
				panic("a bug")
			}
		})
		r.Start()
		defer r.Close()
		must(t, r.Arm(t.Context()))
		if time.Sleep(5 * time.Second); r.Latest().State.Stopped != control.Panic || r.Perception.Status() != perception.Silent {
			t.Errorf("%v, with %+v", r.Perception.Status(), r.Latest().State)
		}
	})
}

func TestDrivesRoundABoxToReachItsMark(t *testing.T) {
	o := newOuting(t, 0, 1)
	mark := o.truth.Pose()
	o.truth.Add(sim.Thing{Pose: hal.Pose{X: mark.X - 0.8, Y: mark.Y}, Length: 0.2, Width: 0.2})
	o.truth.Place(hal.Pose{X: mark.X - 1.6, Y: mark.Y, Heading: mark.Heading})
	o.wait(time.Second)
	must(t, o.body.Place(o.body.Scale.Mark))
	if metres, _ := apart(o.truth.Pose(), mark); metres > 0.03 || o.truth.ThingContacts() > 0 {
		t.Errorf("%.2f m from its mark, after %d contacts", metres, o.truth.ThingContacts())
	}
}
