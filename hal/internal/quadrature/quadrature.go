// Package quadrature counts all four edges of a two-channel encoder from the kernel's edge events.
//
// Linux numbers and times an edge at its interrupt. Each line's own thread then reads the level and queues the event.
// So events of A and B can overtake each other, and a late thread tells only of its line's newest edge. A reader that
// falls behind loses nothing until the queue is full. periph's edge interface drops the numbers, so it is not used.
package quadrature

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"tankd/hal"
)

const (
	// cycle is the counts after which both levels repeat.
	cycle = 4
	// mostWaiting bounds the edges kept behind a gap, for when the other channel never reports.
	mostWaiting = 64
	// speedWindow is long enough that a spike of noise is not taken for a speed.
	speedWindow = 4 * time.Millisecond
	// mostSpeedUp is how much faster than before a track is believed to have run during a gap.
	mostSpeedUp = 1.5
	// longestGap is the longest silence through which a track is believed to have kept running.
	longestGap = 500 * time.Millisecond
)

// Edge is a change on one of an encoder's channels.
type Edge struct {
	// Channel is 0 for A and 1 for B.
	Channel int
	Rising  bool
	// Sequence numbers the edges of both channels together, from 1.
	Sequence uint32
	// At is when the edge came, on any monotonic clock.
	At time.Duration
}

// Counter is one encoder's position, which grows while B leads A. It is safe for concurrent use.
type Counter struct {
	mu     sync.Mutex
	levels [2]bool
	count  hal.Counts
	lost   int64
	// sequence and at are of the newest edge that has been counted.
	sequence uint32
	at       time.Duration
	// waiting are the edges that came before their turn, in order of sequence.
	waiting []Edge

	speed       float64 // counts a second, over the last whole window
	windowStart time.Duration
	windowCount hal.Counts
}

// Start gives the channels' levels as read just after edges were asked for. Levels that edges have set since stand.
func (c *Counter) Start(a, b bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sequence == 0 {
		c.levels = [2]bool{a, b}
	}
}

// Add counts an edge, once the edges numbered before it have come or are known to be lost.
func (c *Counter) Add(e Edge) {
	c.mu.Lock()
	defer c.mu.Unlock()
	place := len(c.waiting)
	for place > 0 && c.ahead(c.waiting[place-1]) > c.ahead(e) {
		place--
	}
	c.waiting = slices.Insert(c.waiting, place, e)
	for len(c.waiting) > 0 && c.ahead(c.waiting[0]) <= 1 {
		c.countEdge(c.waiting[0])
		c.waiting = slices.Delete(c.waiting, 0, 1)
	}
	// One channel's events keep their order. Once both have passed a gap, nothing can come to fill it.
	if c.bothChannelsWait() || len(c.waiting) >= mostWaiting {
		c.crossGap()
	}
	c.measureSpeed()
}

// ahead is how far an edge's number is past the newest counted. The numbers wrap.
func (c *Counter) ahead(e Edge) int32 { return int32(e.Sequence - c.sequence) }

func (c *Counter) bothChannelsWait() bool {
	return slices.ContainsFunc(c.waiting, func(e Edge) bool { return e.Channel != c.waiting[0].Channel })
}

func (c *Counter) countEdge(e Edge) {
	if c.ahead(e) > 0 {
		c.sequence, c.at = e.Sequence, e.At
	}
	if c.levels[e.Channel] == e.Rising {
		c.lost++ // the opposite edge was too brief to be seen
		return
	}
	before := phase(c.levels)
	c.levels[e.Channel] = e.Rising
	c.count += nearest(phase(c.levels)-before, 0)
}

// crossGap counts up to the newest waiting edge. The levels give the place within a cycle exactly. The whole cycles
// are guessed from the number of edges, but only as far as the track's speed allows, since noise is numbered too.
func (c *Counter) crossGap() {
	newest := c.waiting[len(c.waiting)-1]
	edges, elapsed := c.ahead(newest), newest.At-c.at
	var guess float64
	keptRunning := c.bothChannelsWait() && elapsed <= longestGap && !c.endsInSpike()
	if keptRunning {
		guess = max(-float64(edges), min(mostSpeedUp*c.speed*elapsed.Seconds(), float64(edges)))
	}
	before := phase(c.levels)
	for _, e := range c.waiting {
		c.levels[e.Channel] = e.Rising
	}
	c.count += nearest(phase(c.levels)-before, guess)
	c.lost += max(0, int64(edges)-int64(len(c.waiting)))
	c.sequence, c.at, c.waiting = newest.Sequence, newest.At, c.waiting[:0]
}

// endsInSpike reports whether the last two waiting edges are far closer together than the track's speed spaces them.
func (c *Counter) endsInSpike() bool {
	last := c.waiting[len(c.waiting)-2:]
	countsApart := math.Abs(c.speed) * (last[1].At - last[0].At).Seconds()
	return countsApart < 0.1
}

func (c *Counter) measureSpeed() {
	if window := c.at - c.windowStart; window >= speedWindow {
		c.speed = float64(c.count-c.windowCount) / window.Seconds()
		c.windowStart, c.windowCount = c.at, c.count
	}
}

// phase is the place of two levels in the forward order of AB: 00, 01, 11, 10.
func phase(levels [2]bool) hal.Counts {
	switch levels {
	case [2]bool{false, true}:
		return 1
	case [2]bool{true, true}:
		return 2
	case [2]bool{true, false}:
		return 3
	}
	return 0
}

// nearest is the move, of all that change the phase by so much, that is nearest to a guess.
func nearest(change hal.Counts, guess float64) hal.Counts {
	return change + cycle*hal.Counts(math.Round((guess-float64(change))/cycle))
}

// take returns the position, and the edges lost since the last call.
func (c *Counter) take() (hal.Counts, int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	lost := c.lost
	c.lost = 0
	return c.count, lost
}

// Pair is the encoders of both tracks, as a hal.Encoders.
type Pair struct {
	Clock       hal.Clock
	Left, Right Counter
}

// Travel implements hal.Encoders. If edges were lost since the last call, an error comes with the best estimate.
func (p *Pair) Travel() (hal.Travel, error) {
	left, leftLost := p.Left.take()
	right, rightLost := p.Right.take()
	travel := hal.Travel{At: p.Clock.Now(), Left: left, Right: right}
	if leftLost+rightLost > 0 {
		return travel, fmt.Errorf("encoder edges were lost: %d left, %d right", leftLost, rightLost)
	}
	return travel, nil
}
