package host

import (
	"time"

	"tankd/internal/tank/rig"
)

const (
	// Where no tank is driving meanwhile, a short delay need not change the result, so a seat has at least this long.
	minTurnTimeout = time.Second
	// The arena takes a seat that keeps it for 3 s to be stuck.
	maxTurnTimeout = 2 * time.Second
)

// clock is the host's clock, the only one that a match goes by.
type clock struct {
	tick time.Duration // guarded by the host's lock
	// The period is the real length of a tick. The pacer never hurries to make up for a delay, since no tank could.
	rig.Pacer
	turnTimeout time.Duration // how long an answer may take
}

// set takes a speed as [Options] has it.
func (c *clock) set(tick time.Duration, speed float64) {
	c.tick = tick
	c.Period = 0
	c.turnTimeout = min(max(tick, minTurnTimeout), maxTurnTimeout)
	switch {
	case speed == 1:
		c.Period = tick
		c.turnTimeout = min(tick, maxTurnTimeout)
	case speed < 0:
		c.Period = time.Second / rig.WatchableTicks
	case speed > 0:
		c.Period = time.Duration(float64(tick) / speed)
	}
}
