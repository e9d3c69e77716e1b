package arena_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tankd/arena"
	"tankd/bots"
	"tankd/bots/sample"
	"tankd/internal/testkit/testscene"
)

// thinker takes a time over one tick. In simulated time, sleeping is as stuck as spinning.
func thinker(tick int, thought time.Duration) bots.Bot {
	return bots.Bot{Name: "thinker", Run: func(t *bots.Tank) {
		for ; ; t.Execute() {
			if t.Tick() == tick {
				time.Sleep(thought)
			}
		}
	}}
}

func TestAStuckBotIsNamedWithinFiveSeconds(t *testing.T) {
	leaver := bots.Bot{Name: "thinker", Run: func(t *bots.Tank) {
		defer time.Sleep(time.Minute)
		t.Ahead(1e9)
	}}
	for ticks, bot := range map[int64]bots.Bot{7: thinker(7, time.Minute), 20: leaver} {
		synctest.Test(t, func(t *testing.T) {
			battle, seen := battleOf(20, sample.Crazy, bot), 0
			battle.Entrants[1] = testscene.At(bot, 400, 50, 0)
			battle.OnTick = func(*arena.View) { seen++ }
			start := time.Now()
			result, err := battle.Run(t.Context())
			named := err != nil && strings.Contains(err.Error(), "thinker has not ended its tick")
			if !named || time.Since(start) > 5*time.Second {
				t.Errorf("after %v, got %v", time.Since(start), err)
			}
			before := seen
			time.Sleep(2 * time.Minute)
			if result.Ticks != ticks || seen != before {
				t.Errorf("%d ticks, want %d; %d more were shown after the end", result.Ticks, ticks, seen-before)
			}
		})
	}
}

func TestCancellingDoesNotWaitForAStuckBot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		start := time.Now()
		_, err := battleOf(20, sample.Crazy, thinker(0, time.Minute)).Run(ctx)
		if !errors.Is(err, context.DeadlineExceeded) || time.Since(start) > time.Second {
			t.Errorf("after %v, got %v", time.Since(start), err)
		}
		time.Sleep(2 * time.Minute)
	})
}

func TestOnlyABotsOwnTimeInOneTickCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := testscene.Advanced(func(t *bots.Tank) {
			for ; ; t.Execute() {
				time.Sleep(2 * time.Second)
			}
		})
		battle := battleOf(5, slow, slow)
		battle.OnTick = func(*arena.View) { time.Sleep(time.Minute) }
		battle.Entrants[0].Body = &fakeBody{move: func(p arena.Plan, _ arena.Pose) arena.Pose {
			time.Sleep(time.Minute)
			return p.To
		}}
		if result := testscene.Run(t, battle); result.Ticks != 5 {
			t.Errorf("%d ticks", result.Ticks)
		}
	})
}

func TestAPanicOutsideABotReachesTheCallerAsAnError(t *testing.T) {
	battle := battleOf(5, sample.Crazy, sample.Walls)
	battle.OnTick = func(*arena.View) { panic("broken observer") }
	if _, err := battle.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "broken observer") {
		t.Errorf("got %v", err)
	}
}
