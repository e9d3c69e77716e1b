package bots_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"tankd/arena"
	"tankd/bots"
	"tankd/internal/testkit/testscene"
)

// actionLog notes what a bot did, as "what@tick".
type actionLog []string

func (d *actionLog) note(t *bots.Tank, what string) {
	*d = append(*d, fmt.Sprintf("%s@%d", what, t.Tick()))
}

func (d *actionLog) expect(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(*d, " "); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

// facingDuck plays a bot that starts with its radar on a duck, and one unit from a wall behind it.
func facingDuck(t *testing.T, ticks int, run func(*bots.Tank, *actionLog)) *actionLog {
	t.Helper()
	var d actionLog
	bot := testscene.Advanced(func(t *bots.Tank) { run(t, &d) })
	testscene.Play(t, ticks, testscene.At(bot, 100, 18.5, 0), testscene.Duck(100, 300))
	return &d
}

func wait(t *bots.Tank, ticks int) {
	for range ticks {
		t.Execute()
	}
}

var gunner = testscene.Advanced(func(t *bots.Tank) {
	for {
		t.Fire(3)
	}
})

func TestHandlersRunByPriorityBeforeExecuteReturns(t *testing.T) {
	for priority, want := range map[int]string{
		10: "status@0 status@1 custom@1 wall@1 scan@1 second@1 main@1",
		90: "status@0 status@1 scan@1 second@1 custom@1 wall@1 main@1",
	} {
		facingDuck(t, 1, func(t *bots.Tank, d *actionLog) {
			t.OnScannedRobot(func(bots.ScannedRobot) { d.note(t, "scan") })
			t.OnScannedRobot(func(bots.ScannedRobot) { d.note(t, "second") })
			t.OnHitWall(func(bots.HitWall) { d.note(t, "wall") })
			t.OnStatus(func(bots.Status) { d.note(t, "status") })
			t.When(80, func() bool { return true }, func() { d.note(t, "custom") })
			t.SetEventPriority(bots.ScannedRobot{}, priority)
			t.Back(10)
			d.note(t, "main")
		}).expect(t, want)
	}
}

func TestAHigherPrioritySuspendsAHandlerWhichThenResumes(t *testing.T) {
	facingDuck(t, 10, func(t *bots.Tank, d *actionLog) {
		t.OnScannedRobot(func(e bots.ScannedRobot) {
			d.note(t, fmt.Sprint("scan", e.Tick))
			if e.Tick == 1 {
				t.Back(10)
				d.note(t, "resumed")
			}
		})
		t.OnHitWall(func(bots.HitWall) {
			d.note(t, "wall")
			wait(t, 1)
		})
		t.Scan()
		d.note(t, "main")
	}).expect(t, "scan1@1 wall@2 resumed@3 scan2@3 main@3")
}

func TestLowerEventsWaitForAHandlerAndExpireAfterTwoTicks(t *testing.T) {
	for ticks, want := range map[int]string{1: "scan1@2 main@2", 2: "main@3"} {
		facingDuck(t, 10, func(t *bots.Tank, d *actionLog) {
			t.OnScannedRobot(func(e bots.ScannedRobot) { d.note(t, fmt.Sprint("scan", e.Tick)) })
			t.OnHitWall(func(bots.HitWall) { wait(t, ticks) })
			t.Back(10)
			d.note(t, "main")
		}).expect(t, want)
	}
}

func TestAWaitingEventHoldsBackThoseBehindIt(t *testing.T) {
	facingDuck(t, 10, func(t *bots.Tank, d *actionLog) {
		t.OnHitWall(func(bots.HitWall) { wait(t, 4) }) // the sighting of tick 1 waits at the head
		t.When(80, func() bool { return t.Tick() == 2 }, func() { d.note(t, "custom") })
		t.Back(10)
	}).expect(t, "custom@3")
}

func TestClearAllEvents(t *testing.T) {
	facingDuck(t, 5, func(t *bots.Tank, d *actionLog) {
		t.OnScannedRobot(func(bots.ScannedRobot) { d.note(t, "scan") })
		t.OnHitWall(func(bots.HitWall) { t.ClearAllEvents() })
		t.Back(10)
		d.note(t, "main")
	}).expect(t, "main@1")
}

func TestAnInterruptibleHandlerIsAbandonedAndItsOrdersStand(t *testing.T) {
	facingDuck(t, 4, func(t *bots.Tank, d *actionLog) {
		t.OnScannedRobot(func(e bots.ScannedRobot) {
			defer d.note(t, fmt.Sprint("left", e.Tick))
			if e.Tick == 1 {
				t.SetInterruptible(true)
				t.Ahead(100)
				d.note(t, "unreachable")
			}
		})
		t.Scan()
		d.note(t, fmt.Sprint("main", t.DistanceRemaining()))
	}).expect(t, "left1@2 left2@2 main99@2 left3@3 left4@4")
}

func TestScanRestartsItsHandlerForAsLongAsTheEnemyIsSeen(t *testing.T) {
	facingDuck(t, 10, func(t *bots.Tank, d *actionLog) {
		t.OnScannedRobot(func(e bots.ScannedRobot) {
			d.note(t, "seen")
			if e.Tick == 3 {
				t.TurnRadarRight(90)
			}
			t.Scan()
			d.note(t, "lost")
		})
		t.Scan()
	}).expect(t, "seen@1 seen@2 seen@3 lost@6")
}

func TestCustomEventsRepeatUntilCancelled(t *testing.T) {
	facingDuck(t, 10, func(t *bots.Tank, d *actionLog) {
		var cancel func()
		cancel = t.When(80, func() bool { return t.Tick() >= 3 }, func() {
			d.note(t, "custom")
			if t.Tick() == 4 {
				cancel()
			}
		})
	}).expect(t, "custom@3 custom@4")
}

func TestWaitForTakesATickAndScansIfItsConditionAlreadyHolds(t *testing.T) {
	facingDuck(t, 10, func(t *bots.Tank, d *actionLog) {
		t.OnScannedRobot(func(bots.ScannedRobot) { d.note(t, "scan") })
		for range 2 {
			t.WaitFor(func() bool { return t.Tick() >= 4 })
			d.note(t, "main")
		}
	}).expect(t, "main@4 scan@5 main@5")
}

func TestAConditionThatComesTrueUnderABlockedHandlerScansOnce(t *testing.T) {
	facingDuck(t, 20, func(t *bots.Tank, d *actionLog) {
		t.SetEventPriority(bots.ScannedRobot{}, 90)
		t.OnScannedRobot(func(bots.ScannedRobot) { d.note(t, "scan") })
		t.OnHitWall(func(bots.HitWall) {
			t.SetMaxVelocity(0)
			t.Ahead(10) // for ever
		})
		t.SetBack(10)
		t.WaitFor(func() bool { return t.Tick() >= 6 })
	}).expect(t, "scan@1 scan@7")
}

func TestTheEndOfATankARoundAndABattle(t *testing.T) {
	var logs [3]actionLog
	observed := func(i int, run func(*bots.Tank)) bots.Bot {
		return testscene.Advanced(func(t *bots.Tank) {
			d := &logs[i]
			defer func() { *d = append(*d, "deferred") }()
			t.OnDeath(func() { d.note(t, "death") })
			t.OnRobotDeath(func(e bots.RobotDeath) { d.note(t, fmt.Sprint("left", t.Others())) })
			t.OnWin(func() { d.note(t, "win") })
			t.OnRoundEnded(func() { d.note(t, "round") })
			t.OnBattleEnded(func() { d.note(t, "battle") })
			run(t)
			wait(t, math.MaxInt32)
		})
	}
	busy := func(t *bots.Tank) { t.OnHitByBullet(func(bots.HitByBullet) { wait(t, 1000) }) }
	testscene.Play(t, 0, testscene.At(observed(0, gunner.Run), 100, 100, 0),
		testscene.At(observed(1, busy), 100, 200, 0), testscene.At(observed(2, func(*bots.Tank) {}), 100, 300, 0))
	logs[0].expect(t, "left1@134 round@255 win@255 battle@255 left0@255 deferred")
	logs[1].expect(t, "death@134 round@255 battle@255 deferred")
	logs[2].expect(t, "left1@134 round@255 battle@255 death@255 deferred")
}

func TestBulletEventsIdentifyTheShot(t *testing.T) {
	var fired int
	var hit bots.BulletHit
	var hurt bots.HitByBullet
	shooter := testscene.Advanced(func(t *bots.Tank) {
		t.OnBulletHit(func(e bots.BulletHit) { hit = e })
		for !t.SetFire(2) {
			t.Execute()
		}
		fired = t.Tick()
	})
	victim := testscene.Simple(func(t *bots.SimpleTank) { t.OnHitByBullet(func(e bots.HitByBullet) { hurt = e }) })
	testscene.Play(t, 60, testscene.At(shooter, 100, 100, 0), testscene.At(victim, 100, 200, 90))
	want := bots.Bullet{Position: bots.Point{X: 100, Y: 184}, Power: 2, Fired: fired}
	wantHit := bots.BulletHit{Tick: fired + 6, Name: "simple", Energy: 90, Bullet: want}
	wantHurt := bots.HitByBullet{Tick: fired + 6, Name: "advanced", Bearing: 90, Bullet: want}
	if hit != wantHit || hurt != wantHurt {
		t.Errorf("fired at %d: %+v and %+v", fired, hit, hurt)
	}
}

func TestOnlyASimpleBotFiringStraightAtASightingGetsAimAssist(t *testing.T) {
	sweep := func(delay int) func(*bots.SimpleTank) {
		return func(t *bots.SimpleTank) {
			for t.GunHeat() > 0 {
				t.DoNothing()
			}
			t.OnScannedRobot(func(bots.ScannedRobot) {
				for range delay {
					t.DoNothing()
				}
				t.Fire(1)
			})
			t.TurnGunRight(20)
		}
	}
	straight := math.Atan2(50, 400)
	for name, c := range map[string]struct {
		bot      bots.Bot
		assisted bool
	}{
		"simple":      {testscene.Simple(sweep(0)), true},
		"a tick late": {testscene.Simple(sweep(1)), false},
		"advanced":    {testscene.Advanced(func(t *bots.Tank) { sweep(0)(&t.SimpleTank) }), false},
		"radar apart": {testscene.Simple(func(t *bots.SimpleTank) { t.TurnRadarLeft(1); sweep(0)(t) }), false},
	} {
		entrants := []arena.Entrant{testscene.At(c.bot, 100, 100, 0), testscene.Duck(150, 500)}
		frames := testscene.Record(t, arena.Battle{Ticks: 36, Entrants: entrants}).Frames
		if heading := frames[36].Bullets[0].Heading; (math.Abs(heading-straight) < 1e-9) != c.assisted {
			t.Errorf("%s: the shot went along %g, and the enemy is at %g", name, heading, straight)
		}
	}
}
