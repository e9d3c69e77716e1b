package host_test

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tankd/bots/sample"
	"tankd/internal/match/guest"
	"tankd/internal/match/host"
	"tankd/internal/match/protocol"
)

const topics = protocol.Topics(protocol.DefaultMatch)

func wantRefused(t *testing.T, p *process[protocol.Result], reason string) {
	t.Helper()
	if _, err := p.wait(); !errors.Is(err, guest.ErrRefused) || !strings.Contains(err.Error(), reason) {
		t.Errorf("got %v, want a refusal because %s", err, reason)
	}
}

func TestNamesakesAndLatecomersAreRefusedWithTheReason(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newTestMatch(t)
		h := c.host(host.Options{Seats: 2, Ticks: 300, Speed: -1})
		c.join("red", sample.Walls, nil)
		c.untilNoted("red joins")
		wantRefused(t, c.join("red", sample.Crazy, nil), "the name red is taken")
		wantRefused(t, c.join("host", sample.Crazy, nil), "is the host's")
		c.join("blue", sample.Walls, nil)
		c.untilTick(1, 1)
		wantRefused(t, c.join("green", sample.Walls, nil), "all 2 seats are taken")
		wantRefused(t, c.join("red", sample.Walls, nil), "the name red is taken")
		if _, err := c.host(host.Options{Seats: 2}).wait(); !errors.Is(err, host.ErrTaken) {
			t.Errorf("a second host: %v", err)
		}
		if s := h.must(t).Standings; s[0].Faults+s[1].Faults != 0 {
			t.Errorf("they disturbed the match: %+v", s)
		}
	})
}

func TestASeatThatLeavesBeforeTheStartIsFreed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newTestMatch(t)
		h, never := c.host(host.Options{Seats: 2, Ticks: 5}), c.real(0)
		never.absent.Store(true)
		c.join("a", sample.Walls, c.simulated(0))
		quitter := c.join("b", sample.Walls, never.Vehicle)
		c.untilNoted("put b")
		quitter.kill()
		c.untilNoted("b is out")
		c.join("c", sample.Crazy, nil)
		if seats := h.must(t).Seats; seats[0].Name != "a" || seats[1].Name != "c" {
			t.Errorf("%+v", seats)
		}
	})
}

func TestATankThatCannotKeepTheTermsIsToldWhy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newTestMatch(t)
		c.host(host.Options{Seats: 1, Against: entries(sample.Walls), Ticks: 5})
		wantRefused(t, c.join("big", sample.Walls, newTestMatch(t, `tank.length="1.5m"`).simulated(0)), "floor.margin")
	})
}

// rawSeat speaks the protocol by hand, and answers each call with what reply makes of it.
func (c *testMatch) rawSeat(name, hello string, reply func(protocol.Call) []string) {
	calls := make(chan protocol.Call, 1024)
	filters := []string{topics.To(name)}
	connection, _ := c.network.Connect(protocol.Client{Filters: filters, Receive: func(_ string, payload []byte) {
		call, _ := protocol.Parse[protocol.Call](payload)
		calls <- call
	}})
	go func() {
		for again := time.Tick(protocol.HelloEvery); ; {
			select {
			case <-again:
				connection.Publish(topics.From(name), []byte(hello))
			case call := <-calls:
				for _, text := range reply(call) {
					connection.Publish(topics.From(name), []byte(text))
				}
			case <-c.t.Context().Done():
				return
			}
		}
	}()
}

func TestAnotherVersionIsRefusedOnEitherSide(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newTestMatch(t)
		h := c.host(host.Options{Seats: 2})
		c.rawSeat("next", `{"protocol":2,"guest":"x","hello":"anything"}`, func(call protocol.Call) []string {
			c.note(call.Guest + " was told: " + call.Refusal)
			return nil
		})
		c.untilNoted("x was told: the host speaks version 1 of the seat protocol, and this seat version 2")
		h.kill()

		g := c.join("old", sample.Walls, nil)
		future, _ := c.network.Connect(protocol.Client{})
		time.Sleep(time.Second)
		future.Publish(topics.Host(), []byte(`{"protocol":2,"host":"h","phase":7}`))
		wantRefused(t, g, "the host speaks version 2")
	})
}

func TestNoAnswerCanHarmTheMatch(t *testing.T) {
	const hello = `{"protocol":1,"guest":"x","hello":{"bot":"rawSeat"}}`
	for name, c := range map[string]struct {
		answer string
		ahead  uint64 // of the call's seq
		fault  string
	}{
		"a good one": {`"guest":"x","orders":{"turn":1}`, 0, ""},
		"huge orders": {
			`"guest":"x","orders":{"distance":1e308,"turn":-1e308,"gun_turn":1e308,"fire":1e308}`, 0, "",
		},
		"NaN":              {`"guest":"x","orders":{"distance":NaN}`, 0, "missed 5 turns"},
		"beyond a float":   {`"guest":"x","orders":{"distance":1e999}`, 0, "missed 5 turns"},
		"too fast":         {`"guest":"x","orders":{"max_velocity":80}`, 0, "the rules do not allow"},
		"a turn to come":   {`"guest":"x","orders":{}`, 1, "missed 5 turns"},
		"another's token":  {`"guest":"y","orders":{}`, 0, "missed 5 turns"},
		"oversized":        {`"guest":"x","pad":"` + strings.Repeat("a", protocol.MaxSize) + `"`, 0, "missed 5 turns"},
		"an unknown shape": {`"guest":"x","shapes":[{"kind":"<script>"}]`, 0, "missed 5 turns"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				testMatch := newTestMatch(t)
				testMatch.join("honest", sample.Walls, nil)
				testMatch.rawSeat("rawSeat", hello, func(call protocol.Call) []string {
					if call.Turn == nil {
						answer := fmt.Sprintf(`{"protocol":1,"host":%q,"seq":%d,"guest":"x"}`, call.Host, call.Seq)
						return []string{answer}
					}
					answer := fmt.Sprintf(`{"protocol":1,"host":%q,"seq":%d,%s}`, call.Host, call.Seq+c.ahead, c.answer)
					return []string{answer}
				})
				outcome := testMatch.host(host.Options{Seats: 2, Ticks: 20}).must(t)
				fault := fmt.Sprint(outcome.Standings[1].Fault)
				wrongFault := !strings.Contains(fault, cmp.Or(c.fault, "<nil>"))
				if outcome.Ticks != 20 || outcome.Seats[0].Missed != 0 || wrongFault {
					t.Errorf("%s: %+v", fault, outcome)
				}
			})
		})
	}
}
