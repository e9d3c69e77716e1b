package host_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tankd/arena"
	"tankd/bots"
	"tankd/bots/sample"
	"tankd/control"
	"tankd/internal/field"
	"tankd/internal/match/guest"
	"tankd/internal/match/host"
	"tankd/internal/testkit/testscene"
)

const usualTick = 210 * time.Millisecond

// dasher gets up to speed at once, and then soon loses.
var dasher = testscene.Simple(func(t *bots.SimpleTank) {
	for t.Ahead(100); ; {
		t.Fire(3)
	}
})

func TestATankThatLosesTheHostStopsIsAvoidedAndRejoins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newTestMatch(t)
		a, b := c.real(0), c.real(0)
		lost := c.join("a", sample.RamFire, a.Vehicle)
		c.join("b", sample.RamFire, b.Vehicle)
		h := c.host(host.Options{Seats: 2, Rounds: 2, Seed: 1})
		c.untilTick(1, 0)
		c.watchApart(a, b)
		c.until("speed", a.fast)
		lost.cut.Store(true)
		cutAt := time.Now()
		time.Sleep(5 * time.Second)
		_, poweredAt, _ := a.look()
		t.Logf("power went after %.2f ticks", poweredAt.Sub(cutAt).Seconds()/usualTick.Seconds())
		if poweredAt.Sub(cutAt) > 2*usualTick || !a.Armed() || !c.noted("a: the host is lost") {
			t.Errorf("it had power for %v, and is armed: %v", poweredAt.Sub(cutAt), a.Armed())
		}
		lost.cut.Store(false)
		c.untilNoted("round 1: b")
		if _, at, _ := a.look(); at != poweredAt {
			t.Error("it moved again in the round that it lost")
		}
		outcome := h.must(t)
		if s := outcome.Standings[0]; s.Faults != 1 || s.Shots == 0 {
			t.Errorf("it did not play the second round: %+v", s)
		}
		lost.must(t)
	})
}

func TestPowerGoesWithinTwoTicksOfTheHostsDeath(t *testing.T) {
	for name, moment := range map[string]func(*testMatch, *realTank){
		"in a round": func(c *testMatch, tank *realTank) { c.until("speed", tank.fast) },
		"between rounds": func(c *testMatch, tank *realTank) {
			c.untilNoted("round 1:")
			time.Sleep(time.Second)
			c.until("speed", tank.fast)
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := newTestMatch(t)
				tank := c.real(0)
				g := c.join("a", dasher, tank.Vehicle)
				h := c.host(host.Options{Seats: 1, Against: entries(sample.RamFire), Rounds: 2, Seed: 1})
				moment(c, tank)
				diedAt := time.Now()
				h.kill()
				_, err := g.wait()
				_, poweredAt, _ := tank.look()
				t.Logf("power went after %.2f ticks", poweredAt.Sub(diedAt).Seconds()/usualTick.Seconds())
				saidWhy := err != nil && strings.Contains(err.Error(), "nothing has been heard from the host")
				if poweredAt.Sub(diedAt) > 2*usualTick || !saidWhy {
					t.Errorf("it had power for %v, and ended with %v", poweredAt.Sub(diedAt), err)
				}
			})
		})
	}
}

func TestAShortGapInThePlansIsNoFault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newTestMatch(t)
		tank := c.real(0)
		g := c.join("a", sample.Walls, tank.Vehicle)
		h := c.host(host.Options{Seats: 1, Against: entries(sample.Crazy), Ticks: 80, Seed: 1})
		c.until("speed", tank.fast)
		g.cut.Store(true)
		time.Sleep(3 * usualTick)
		g.cut.Store(false)
		outcome := h.must(t)
		if outcome.Seats[0].Missed != 3 || outcome.Standings[0].Faults != 0 || outcome.Standings[0].MeanSpeed() < 3 {
			t.Errorf("%+v", outcome)
		}
	})
}

func TestAKilledSeatIsPlayedAroundAndMayBeRestarted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newTestMatch(t)
		first := c.join("a", sample.RamFire, c.simulated(0))
		c.join("b", sample.RamFire, c.simulated(0))
		h := c.host(host.Options{Seats: 2, Rounds: 3, Seed: 1, Speed: -1})
		c.untilTick(1, 30)
		first.kill()
		c.untilTick(2, 1)
		if _, err := c.join("a", sample.Walls, c.simulated(0)).wait(); !errors.Is(err, guest.ErrRefused) {
			t.Errorf("another bot in its seat: %v", err)
		}
		restarted := c.simulated(0)
		restarted.OnTerms = func(_ field.Scale, underWay bool) { c.note(fmt.Sprint("under way: ", underWay)) }
		again := c.join("a", sample.RamFire, restarted)
		outcome := h.must(t)
		if !c.noted("under way: true") {
			t.Error("it was not told that it cannot be on its mark")
		}
		s := outcome.Standings[0]
		if s.Faults != 2 || s.Shots == 0 || outcome.Truth.Contacts != 0 || again.must(t).Rounds != 3 {
			t.Errorf("%+v, %+v", s, outcome.Truth)
		}
	})
}

func TestAFaultPutsOneTankOutUntilItIsPlacedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newTestMatch(t)
		a := c.real(0)
		c.join("a", dasher, a.Vehicle)
		h := c.host(host.Options{Seats: 1, Against: entries(sample.RamFire), Rounds: 2, Seed: 1})
		c.until("speed", a.fast)
		a.Stop(control.Tipped)
		s := h.must(t).Standings[0]
		if _, _, puts := a.look(); puts < 2 || s.Faults != 1 || !strings.Contains(s.Fault.Error(), "tipped over") {
			t.Errorf("put down %d times: %+v", puts, s)
		}
	})
}

func TestOneStopStopsEveryTank(t *testing.T) {
	for _, where := range []string{"the host", "a real tank", "a simulated tank"} {
		t.Run(where, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := newTestMatch(t)
				a, b, simulated := c.real(0), c.real(0), c.simulated(0)
				c.join("a", sample.Walls, a.Vehicle)
				other := c.join("b", sample.Walls, b.Vehicle)
				c.join("c", sample.Walls, simulated)
				h := c.host(host.Options{Seats: 3, Rounds: 1})
				c.until("speed", b.fast)
				switch where {
				case "the host":
					h.cancel(control.StopCommand)
				case "a real tank":
					a.Stop(control.StopButton)
				default:
					simulated.Stop(control.StopCommand)
				}
				time.Sleep(6 * control.Period)
				if a.Armed() || b.Armed() || simulated.Armed() {
					t.Error("a tank is still armed")
				}
				_, hostErr := h.wait()
				_, err := other.wait()
				if hostErr == nil || err == nil || !strings.Contains(err.Error(), "told to stop") {
					t.Errorf("the host ended with %v, and a seat with %v", hostErr, err)
				}
			})
		})
	}
}

func TestAHostWhoseSeatsHaveAllGoneGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newTestMatch(t)
		g := c.join("a", sample.Walls, nil)
		h := c.host(host.Options{Seats: 1, Against: entries(sample.Walls), Rounds: 100, Speed: -1})
		c.untilTick(1, 10)
		g.kill()
		outcome, err := h.wait()
		if err == nil || outcome.Rounds != 1 || !strings.Contains(err.Error(), "every seat has left") {
			t.Errorf("%d rounds, and %v", outcome.Rounds, err)
		}
	})
}

func TestABotThatPanicsOrHangsCostsOnlyItsOwnSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, release := newTestMatch(t), make(chan struct{})
		defer close(release)
		c.join("a", testscene.Advanced(func(*bots.Tank) { panic("oops\x1b[2J") }), nil)
		hung := c.join("b", testscene.Advanced(func(*bots.Tank) { <-release }), nil)
		c.join("c", sample.Tracker, nil)
		s := c.host(host.Options{Seats: 3, Rounds: 1}).must(t).Standings
		_, err := hung.wait()
		if !errors.Is(err, arena.ErrStuck) || !strings.HasSuffix(s[0].Fault.Error(), "oops [2J") ||
			s[1].Faults != 1 || s[2].Firsts != 1 {
			t.Errorf("%v: %+v", err, s)
		}
	})
}
