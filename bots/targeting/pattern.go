package targeting

import (
	"cmp"
	"math"
	"slices"

	"tankd/bots"
)

const (
	patternLength = 20   // ticks compared
	patternLog    = 4000 // ticks remembered, at most
	patternTries  = 10   // matches replayed before giving up
)

// PatternMatcher finds the stretch of the target's past that is most like its latest moves, and expects it to go on
// as it did then. It is deadly against a bot that repeats itself. It needs a sighting in nearly every tick, and
// aims like [Circular] until it has a match.
type PatternMatcher struct {
	fallback Circular
	log      []loggedMove
	matches  []match
}

type loggedMove struct {
	move
	run int // how many moves lead up to this one without a break
}

type match struct {
	end        int // an index into the log
	difference float64
}

// Watch implements [Gun].
func (p *PatternMatcher) Watch(s Scene) {
	const longestGap = 8 // one turn of a spinning radar, which is filled in with steady moves
	gap := s.Target.Tick - p.fallback.last.Target.Tick
	unbroken := s.follows(&p.fallback.last) && gap <= longestGap && len(p.log) > 0
	p.fallback.Watch(s)
	if len(p.log) >= patternLog {
		p.log = slices.Delete(p.log, 0, patternLog/4)
	}
	m := move{p.fallback.turnRate, s.Target.Velocity}
	if !unbroken {
		p.log = append(p.log, loggedMove{move: m})
		return
	}
	for range gap {
		p.log = append(p.log, loggedMove{m, p.log[len(p.log)-1].run + 1})
	}
}

// Aim implements [Gun].
func (p *PatternMatcher) Aim(s Scene) bots.Angle {
	p.findMatches()
	for _, m := range p.matches {
		broken := false
		meeting, stopped := s.play(func(tick int) move {
			i := m.end + 1 + tick
			if i >= len(p.log) || p.log[i].run == 0 {
				broken = true // the log ends here, or has a gap
			}
			if broken {
				return move{}
			}
			return p.log[i].move
		})
		if !broken && !stopped {
			return s.From.HeadingTo(meeting)
		}
	}
	return p.fallback.Aim(s)
}

// findMatches lists the best matches, best first and newest among equals.
func (p *PatternMatcher) findMatches() {
	const shortestReplay = 30 // the latest moves match best of all, but too little has followed them
	p.matches = p.matches[:0]
	worst := math.Inf(1)
	for end := len(p.log) - 1 - shortestReplay; end >= patternLength; end-- {
		m := match{end, p.difference(end, worst)}
		if m.difference >= worst {
			continue
		}
		p.matches = append(p.matches, m)
		slices.SortStableFunc(p.matches, func(a, b match) int { return cmp.Compare(a.difference, b.difference) })
		if len(p.matches) >= patternTries {
			p.matches = p.matches[:patternTries]
			worst = p.matches[patternTries-1].difference
		}
	}
}

// difference compares the latest moves with those up to end, and gives up on reaching a limit. A degree of turn
// counts as much as a unit of speed.
func (p *PatternMatcher) difference(end int, limit float64) (sum float64) {
	last := len(p.log) - 1
	length := min(patternLength, p.log[last].run)
	if length == 0 || p.log[end].run < length {
		return math.Inf(1)
	}
	for back := 0; back < length && sum < limit; back++ {
		now, then := p.log[last-back], p.log[end-back]
		dv, dt := now.velocity-then.velocity, float64(now.turn-then.turn)
		sum += dv*dv + dt*dt
	}
	return sum
}
