// Package quadrature counts all four edges of a two-channel encoder from the kernel's edge events.
//
// It decodes each event's own channel and direction, never the pins' present levels, so a reader that falls behind
// still counts exactly. periph's edge interface drops both, and the sequence number, so it is not used here.
package quadrature

import (
	"fmt"
	"sync"

	"tankd/hal"
)

// Edge is a change on one of an encoder's channels.
type Edge struct {
	// Channel is 0 for A and 1 for B.
	Channel int
	Rising  bool
	// Sequence numbers the edges of both channels together, from 1.
	Sequence uint32
}

// Counter is one encoder's position, which grows while B leads A. It is safe for concurrent use.
type Counter struct {
	mu        sync.Mutex
	levels    [2]bool
	sequence  uint32
	direction hal.Counts
	count     hal.Counts
	lost      int64
}

// Start gives the channels' levels as read just after edges were asked for. Levels that edges have set since stand.
func (c *Counter) Start(a, b bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sequence == 0 {
		c.levels = [2]bool{a, b}
	}
}

// Add counts an edge. Edges that the kernel dropped before it are taken to have gone the same way as the last one.
func (c *Counter) Add(e Edge) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if dropped := e.Sequence - c.sequence - 1; dropped != 0 {
		c.lost += int64(dropped)
		c.count += c.direction * hal.Counts(dropped)
		for range dropped % 4 {
			next := c.forwardChannel()
			if c.direction < 0 {
				next = 1 - next
			}
			c.levels[next] = !c.levels[next]
		}
	}
	c.sequence = e.Sequence
	if c.levels[e.Channel] == e.Rising {
		c.lost++ // the opposite edge was too brief to be seen
		return
	}
	c.direction = -1
	if e.Channel == c.forwardChannel() {
		c.direction = 1
	}
	c.count += c.direction
	c.levels[e.Channel] = e.Rising
}

// forwardChannel is the channel that changes next in the forward order of AB: 00, 01, 11, 10.
func (c *Counter) forwardChannel() int {
	if c.levels[0] == c.levels[1] {
		return 1
	}
	return 0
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
