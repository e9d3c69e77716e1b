package waveshare

import (
	"slices"
	"time"
)

// periodMeter measures the time between a sensor's samples.
type periodMeter struct {
	last    time.Duration
	gaps    [9]time.Duration
	samples int
}

func (p *periodMeter) add(at time.Duration) {
	p.gaps[p.samples%len(p.gaps)] = at - p.last
	p.last = at
	p.samples++
}

func (p *periodMeter) known() bool { return p.samples > len(p.gaps) }

// median is the period of reports, which one late report does not move.
func (p *periodMeter) median() time.Duration {
	gaps := p.gaps
	slices.Sort(gaps[:])
	return gaps[len(gaps)/2]
}

// mean is the period of samples that wait for a report. Each of their gaps is a whole number of reports, and so wrong.
func (p *periodMeter) mean() time.Duration {
	var sum time.Duration
	for _, gap := range p.gaps {
		sum += gap
	}
	return sum / time.Duration(len(p.gaps))
}
