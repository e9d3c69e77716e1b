package quadrature

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"tankd/hal"
)

func levels(position hal.Counts) [2]bool {
	return [4][2]bool{{false, false}, {false, true}, {true, true}, {true, false}}[position&3]
}

// shaft makes an encoder's edges, one a millisecond.
type shaft struct {
	position hal.Counts
	sequence uint32
	at       time.Duration
}

func (s *shaft) turn(by hal.Counts) (edges []Edge) {
	for range max(by, -by) {
		from := levels(s.position)
		s.position += max(-1, min(by, 1))
		s.sequence++
		s.at += time.Millisecond
		to, channel := levels(s.position), 0
		if from[0] == to[0] {
			channel = 1
		}
		edges = append(edges, Edge{Channel: channel, Rising: to[channel], Sequence: s.sequence, At: s.at})
	}
	return edges
}

func (c *Counter) addAll(edges []Edge) {
	for _, e := range edges {
		c.Add(e)
	}
}

func TestCountsAnyWalkFromAnyPhaseThoughTheChannelsOvertakeEachOther(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		start := hal.Counts(seed % 4)
		s := shaft{position: start, sequence: 1<<32 - 500} // the kernel's number wraps
		var c Counter
		c.Start(levels(start)[0], levels(start)[1])
		c.sequence = s.sequence
		var edges []Edge
		for range 200 {
			edges = append(edges, s.turn(hal.Counts(random.IntN(25)-12))...)
		}
		for i := 1; i < len(edges) && seed >= 8; i++ {
			if edges[i-1].Channel != edges[i].Channel && random.IntN(2) == 0 {
				edges[i-1], edges[i] = edges[i], edges[i-1]
			}
		}
		c.addAll(edges)
		if count, lost := c.take(); count != s.position-start || lost != 0 {
			t.Errorf("seed %d: counted %d and lost %d, want %d and 0", seed, count, lost, s.position-start)
		}
	}
}

func TestAGapInASteadyRunIsCountedExactly(t *testing.T) {
	for _, run := range []hal.Counts{300, -300} {
		for dropped := 1; dropped < 200; dropped++ {
			var c Counter
			c.addAll(slices.Delete(new(shaft).turn(run), 50, 50+dropped))
			if count, lost := c.take(); count != run || lost != int64(dropped) {
				t.Errorf("counted %d and lost %d, want %d and %d", count, lost, run, dropped)
			}
		}
	}
}

func TestNoNumberingMovesTheCountFasterThanTheTrackRuns(t *testing.T) {
	for _, jump := range []uint32{4, 1000, 1 << 30} {
		var c Counter
		var s shaft
		c.addAll(s.turn(50))
		s.sequence += jump
		c.addAll(s.turn(50))
		if count, _ := c.take(); count != 100 {
			t.Errorf("after a jump of %d it counted %d, want 100", jump, count)
		}
	}
}

func TestOneChannelAloneOnlyRocksTheCount(t *testing.T) {
	var c Counter
	var s shaft
	c.addAll(s.turn(100))
	c.addAll(slices.DeleteFunc(s.turn(1000), func(e Edge) bool { return e.Channel == 1 }))
	if count, _ := c.take(); count < 99 || count > 101 || len(c.waiting) >= mostWaiting {
		t.Errorf("counted %d, with %d edges waiting", count, len(c.waiting))
	}
}

func TestARepeatedEdgeIsALossAndNoCount(t *testing.T) {
	var c Counter
	c.Add(Edge{Channel: 1, Rising: true, Sequence: 1})
	c.Add(Edge{Channel: 1, Rising: true, Sequence: 2})
	if count, lost := c.take(); count != 1 || lost != 1 {
		t.Errorf("counted %d and lost %d", count, lost)
	}
}
