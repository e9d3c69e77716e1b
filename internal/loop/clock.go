package loop

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"tankd/control"
)

// ErrEnded is the answer to anyone waiting on a loop that no longer runs.
var ErrEnded = errors.New("the control loop has ended")

// Start runs the loop on the real clock, in a goroutine of its own. The function returned stops the tank, ends that
// goroutine and waits for it; its error is a panic in the loop, or a failure to remove power.
func (l *Loop) Start() (end func() error) {
	l.stepped, l.ended = make(chan struct{}), make(chan struct{})
	quit := make(chan struct{})
	var err error
	go func() {
		defer close(l.ended)
		err = l.run(quit)
	}()
	return sync.OnceValue(func() error {
		close(quit)
		<-l.ended
		return err
	})
}

func (l *Loop) run(quit <-chan struct{}) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%w: %v\n%s", control.Panic, p, debug.Stack())
		}
		err = errors.Join(err, l.write(control.Outputs{}))
	}()
	// A ticker keeps to its schedule and drops the ticks that it misses, so a pause is not followed by a burst.
	ticker := time.NewTicker(control.Period)
	defer ticker.Stop()
	for {
		select {
		case due := <-ticker.C:
			l.step(time.Since(due))
			l.wake()
		case <-quit:
			l.Stop(control.Finished)
			l.step(0)
			return nil
		}
	}
}

// wake tells those who wait that a step has passed.
func (l *Loop) wake() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.awaited {
		close(l.stepped)
		l.stepped, l.awaited = make(chan struct{}), false
	}
}

// wait returns once a condition, which it tests under the lock, holds.
func (l *Loop) wait(ctx context.Context, holds func() bool) error {
	for {
		l.mu.Lock()
		done, stepped := holds(), l.stepped
		l.awaited = true
		l.mu.Unlock()
		switch {
		case done:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case stepped == nil:
			l.step(0)
			continue
		}
		select {
		case <-stepped:
		case <-ctx.Done():
		case <-l.ended:
			return ErrEnded
		}
	}
}
