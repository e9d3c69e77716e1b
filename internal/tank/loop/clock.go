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

// Start runs the loop on the real clock, in a goroutine of its own, until End.
func (l *Loop) Start() {
	quit, ended := make(chan struct{}), make(chan struct{})
	var err error
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stepped, l.ended = make(chan struct{}), ended
	l.end = sync.OnceValue(func() error {
		close(quit)
		<-ended
		return err
	})
	go func() {
		defer close(ended)
		err = l.run(quit)
	}()
}

// End stops the tank, and waits for the goroutine that Start made, if any. Its error is a panic in the loop.
// Whether the stop reached the motors is for the devices' owner to find out.
func (l *Loop) End() error {
	if l.end != nil {
		return l.end()
	}
	l.Stop(control.Finished)
	l.step(0)
	return nil
}

// Ended is closed when the goroutine that Start made is gone, which before End means that it panicked.
func (l *Loop) Ended() <-chan struct{} { return l.ended }

func (l *Loop) run(quit <-chan struct{}) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%w: %v\n%s", control.Panic, p, debug.Stack())
		}
		_ = l.write(control.Outputs{})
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
