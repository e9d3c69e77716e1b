package command

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const armCmd, driveCmd, stopCmd = `{"cmd":"arm"}`, `{"cmd":"drive","speed_mps":1}`, `{"cmd":"stop"}`

// trickle sends the payloads so many times, with a gap after each time.
func (r *fixture) trickle(times int, gap time.Duration, payloads ...string) {
	for range times {
		r.send(payloads...)
		time.Sleep(gap)
	}
}

// forget returns the tank's calls, and forgets them and the replies.
func (r *fixture) forget() []string {
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	calls := r.calls
	r.calls, r.replies = nil, nil
	return calls
}

func TestNoBacklogActsAfterAStop(t *testing.T) {
	fast := func(r *fixture) { r.trickle(500, time.Millisecond, armCmd, driveCmd) }
	slow := func(r *fixture) { r.trickle(50, 100*time.Millisecond, armCmd, driveCmd) }
	endingInArm := func(payload string) func(*fixture) {
		return func(r *fixture) {
			r.trickle(500, time.Millisecond, payload)
			r.send(armCmd)
		}
	}
	for name, backlog := range map[string]struct{ before, after func(*fixture) }{
		"fast":                   {fast, fast},
		"slow":                   {slow, slow},
		"wholly overtaken":       {func(*fixture) {}, fast},
		"only its last arm left": {fast, func(r *fixture) { r.send(armCmd) }},
		"drives, then an arm":    {endingInArm(driveCmd), endingInArm(driveCmd)},
		"junk, then an arm":      {endingInArm("junk"), endingInArm("junk")},
		"stalled by the network": {fast, func(r *fixture) {
			for range 3 {
				time.Sleep(7 * time.Second)
				fast(r)
			}
		}},
	} {
		for way, stop := range map[string]func(*fixture){
			"command":    func(r *fixture) { r.send(stopCmd) },
			"fault":      (*fixture).Cancel,
			"tankd stop": (*fixture).NoteStop,
		} {
			t.Run(name+"/"+way, func(t *testing.T) {
				withFixture(t, 0, func(t *testing.T, r *fixture) {
					backlog.before(r)
					stop(r)
					r.forget()
					backlog.after(r)
					time.Sleep(floodEnds)
					if calls := r.forget(); len(calls) > 0 {
						t.Errorf("after the stop the tank got %d calls, the first %s", len(calls), calls[0])
					}
					r.send(armCmd, driveCmd)
					r.expect(t, "arm; drive{1 0 200ms}", "ok", "ok")
				})
			})
		}
	}
}

func TestStoppingAndArmingOverAndOverIsNoFlood(t *testing.T) {
	withFixture(t, 0, func(t *testing.T, r *fixture) {
		r.trickle(100, armAlone+time.Millisecond, stopCmd, armCmd)
		if calls := r.forget(); !slices.Equal(calls, slices.Repeat([]string{"stop", "arm"}, 100)) {
			t.Errorf("the tank got %v", calls)
		}
		// Nor is a flood that follows a lone arm older than the stop.
		r.trickle(500, time.Millisecond, driveCmd)
		if calls := r.forget(); len(calls) < burst+perSecond/2-1 {
			t.Errorf("the tank got %d drives", len(calls))
		}
	})
}

func expiringArm(in time.Duration) string {
	return fmt.Sprintf(`{"cmd":"arm","expires_unix_s":%d}`, time.Now().Add(in).Unix())
}

// A waitingTank is not ready for a minute, and heeds its context.
type waitingTank struct{ *fixture }

func (w waitingTank) Arm(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Minute):
		return w.note(0, "arm")
	}
}

func TestAnArmNeverOutlastsItsExpiry(t *testing.T) {
	withFixture(t, 6*time.Second, func(t *testing.T, r *fixture) {
		r.send(expiringArm(time.Second))
		r.expect(t, "arm; stop", "expired")
	})
	synctest.Test(t, func(t *testing.T) {
		r := new(fixture)
		r.Dispatcher = NewDispatcher(waitingTank{r})
		defer r.Close()
		r.send(expiringArm(time.Second))
		r.expect(t, "", "expired")
	})
}

func TestAFarExpiryWarnsOfTheClock(t *testing.T) {
	withFixture(t, 0, func(t *testing.T, r *fixture) {
		r.send(armCmd, expiringArm(longestExpiry), expiringArm(time.Hour))
		const want = "1h0m0s away, so the tank's clock may be behind"
		got := r.replies
		if got[0].Warning+got[1].Warning != "" || !got[2].OK || !strings.Contains(got[2].Warning, want) {
			t.Errorf("got %+v", got)
		}
	})
}
