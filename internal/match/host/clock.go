package host

import (
	"time"

	"tankd/internal/tank/rig"
)

const (
	// Where no tank is driving meanwhile, a hiccup need not change the result, so a seat has at least this long.
	leastPatience = time.Second
	// The arena takes a seat that keeps it for 3 s to be stuck.
	mostPatience = 2 * time.Second
)

// pace is the host's clock, the only one that a match goes by.
type pace struct {
	tick time.Duration // guarded by the host's lock
	// The period is the real length of a tick. The pacer never hurries to make up for a delay, since no tank could.
	rig.Pacer
	patience time.Duration // how long an answer may take
}

func (p *pace) set(tick time.Duration, speed float64) {
	p.tick, p.Period, p.patience = tick, 0, min(max(tick, leastPatience), mostPatience)
	switch {
	case speed == 1:
		p.Period, p.patience = tick, min(tick, mostPatience)
	case speed < 0:
		p.Period = time.Second / rig.WatchableTicks
	case speed > 0:
		p.Period = time.Duration(float64(tick) / speed)
	}
}
