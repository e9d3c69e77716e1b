package bots_test

import (
	"fmt"
	"regexp"
	"testing"

	"tankd/arena"
	"tankd/bots"
	"tankd/internal/testkit/testscene"
)

// interrupting has a handler that is abandoned in tick 2, with a deferred call.
func interrupting(t *bots.Tank, deferred func()) {
	t.When(50, func() bool { return t.Tick() <= 2 }, func() {
		if t.Tick() == 1 {
			defer deferred()
			t.SetInterruptible(true)
			t.Ahead(100)
		}
	})
}

func TestAPanicInADeferredCallIsReported(t *testing.T) {
	oops := func() { panic("oops") }
	for when, run := range map[string]func(*bots.Tank){
		"the round ends": func(t *bots.Tank) {
			defer oops()
			for {
				t.Execute()
			}
		},
		"a handler is abandoned": func(t *bots.Tank) { interrupting(t, oops) },
	} {
		entrants := []arena.Entrant{testscene.At(testscene.Advanced(run), 100, 100, 0), testscene.Duck(500, 500)}
		battle := arena.Battle{Rounds: 2, Entrants: entrants}
		result, err := battle.Run(t.Context())
		got := result.Standings[0]
		namesTheLine := regexp.MustCompile(`panicked at unwind_test.go:\d+: oops`).MatchString(fmt.Sprint(got.Fault))
		if err != nil || got.Faults != 2 || !namesTheLine {
			t.Errorf("when %s: %d faults, the first %v, and the error %v", when, got.Faults, got.Fault, err)
		}
	}
}

func TestAnAbandonedHandlersDeferredCallMayBlock(t *testing.T) {
	finished := false
	testscene.Play(t, 10, testscene.Duck(500, 500), testscene.At(testscene.Advanced(func(t *bots.Tank) {
		t.OnStatus(func(bots.Status) {})
		interrupting(t, func() {
			t.Stop()
			finished = true
		})
	}), 100, 100, 0))
	if !finished {
		t.Error("the deferred call did not finish")
	}
}
