package host

import (
	"context"
	"time"
)

const (
	// watchableTicks a second is Robocode's own pace.
	watchableTicks = 30
	// Where no tank is driving meanwhile, a hiccup need not change the result, so a seat has at least this long.
	leastPatience = time.Second
	// The arena takes a seat that keeps it for 3 s to be stuck.
	mostPatience = 2 * time.Second
)

// pace is the host's clock, the only one that a match goes by.
type pace struct {
	tick time.Duration // guarded by the host's lock
	// period is the real length of a tick, and patience how long an answer may take.
	period, patience time.Duration
	due              time.Time
}

func (p *pace) set(tick time.Duration, speed float64) {
	p.tick, p.period, p.patience = tick, 0, min(max(tick, leastPatience), mostPatience)
	switch {
	case speed == 1:
		p.period, p.patience = tick, min(tick, mostPatience)
	case speed < 0:
		p.period = time.Second / watchableTicks
	case speed > 0:
		p.period = time.Duration(float64(tick) / speed)
	}
}

// keep waits for the tick's end. It never hurries to make up for a delay, since no tank could.
func (p *pace) keep(ctx context.Context) {
	if p.due = p.due.Add(p.period); time.Until(p.due) <= 0 {
		p.due = time.Now()
		return
	}
	select {
	case <-time.After(time.Until(p.due)):
	case <-ctx.Done():
	}
}

// resume begins a tick now, after a pause.
func (p *pace) resume() { p.due = time.Now() }
