package arena

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// The watchdog counts its own looks rather than reading a clock, so a process that was suspended blames no bot.
// A stuck bot is named after stuckLooks looks, or one more: 3.25 s at worst.
const (
	lookEvery  = 250 * time.Millisecond
	stuckLooks = 12
)

// ErrStuck is wrapped by the error of a battle that a bot held up. That bot goes on using a core until the process ends.
var ErrStuck = errors.New("has not ended its tick")

// What the watchdog's state holds when it does not hold a visit.
const (
	outside   = 0
	abandoned = ^uint32(0)
)

// watchdog notices a bot that never ends its tick. A coroutine cannot be interrupted, so all it can do is to leave
// the battle's goroutine behind. It costs two atomic operations for each visit to a bot.
type watchdog struct {
	// state is the visit in progress: a running count above the low byte, and in it 1 + the tank's index.
	state  atomic.Uint32
	visits uint32
	visit  uint32
}

func (w *watchdog) enter(t *tank) {
	w.visits++
	w.visit = w.visits<<8 | uint32(t.index+1)
	w.state.CompareAndSwap(outside, w.visit)
}

// leave reports false if the battle was given up in the meantime.
func (w *watchdog) leave() bool { return w.state.CompareAndSwap(w.visit, outside) }

func (w *watchdog) gaveUp() bool { return w.state.Load() == abandoned }

// supervise runs play on a goroutine of its own, and returns when it does or when it is stuck in a bot.
func (w *watchdog) supervise(ctx context.Context, tanks []*tank, play func() error) error {
	done := make(chan error, 1)
	go contain(play, done)
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()

	seen, looks := uint32(outside), 0
	for {
		select {
		case err := <-done:
			return err
		case <-ticker.C:
		}
		if now := w.state.Load(); now != seen || now == outside {
			seen, looks = now, 0
			continue
		}
		looks++
		if (looks < stuckLooks && ctx.Err() == nil) || !w.state.CompareAndSwap(seen, abandoned) {
			continue
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return fmt.Errorf("%s %w in %v; every loop in a bot must call Execute or a blocking command",
			tanks[seen&0xff-1].name, ErrStuck, stuckLooks*lookEvery)
	}
}

// contain turns a panic in a body or an observer into an error. On this goroutine it would end the process
// without running the deferred calls with which the caller stops a real tank.
func contain(play func() error, done chan<- error) {
	err := errors.New("the battle's goroutine was ended by runtime.Goexit")
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic during the battle: %v\n%s", cause, debug.Stack())
		}
		done <- err
	}()
	err = play()
}
