package rig

import (
	"context"
	"time"
)

// WatchableTicks a second is Robocode's own pace. A simulation keeps to it unless the user asks for another.
const WatchableTicks = 30

// Pacer holds a simulation or a match to the wall clock. Its zero value never waits.
type Pacer struct {
	// Period is the time from one return of Wait to the next.
	Period time.Duration
	// CatchUp is the longest delay that the pacer makes up for by hurrying. It must be 0 where a real tank follows.
	CatchUp time.Duration

	due time.Time
}

// Restart begins a period now, as after a pause.
func (p *Pacer) Restart() { p.due = time.Now() }

// Wait returns when the period is over, or ctx has ended.
func (p *Pacer) Wait(ctx context.Context) {
	if p.Period == 0 {
		return
	}
	// A sleep shorter than this overshoots, so a pacer that may hurry saves it up for later.
	const shortestSleep = 2 * time.Millisecond
	p.due = p.due.Add(p.Period)
	early := time.Until(p.due)
	switch {
	case early < -p.CatchUp:
		p.Restart()
	case early > min(shortestSleep, p.CatchUp):
		select {
		case <-time.After(early):
		case <-ctx.Done():
		}
	}
}
