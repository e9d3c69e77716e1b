package quadrature

import (
	"math/rand/v2"
	"testing"

	"tankd/hal"
)

func levels(position hal.Counts) [2]bool {
	return [4][2]bool{{false, false}, {false, true}, {true, true}, {true, false}}[position&3]
}

func TestCountsAnyWalkFromAnyPhaseThroughGaps(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		start := hal.Counts(seed % 4)
		var c Counter
		c.Start(levels(start)[0], levels(start)[1])
		c.sequence = 1<<32 - 500 // the kernel's number wraps
		position, sequence, dropped := start, c.sequence, int64(0)
		for range 200 {
			way, length := hal.Counts(2*random.IntN(2)-1), 1+random.IntN(12)
			for step := range length {
				from, to := levels(position), levels(position+way)
				position, sequence = position+way, sequence+1
				channel := 0
				if from[0] == to[0] {
					channel = 1
				}
				if seed >= 20 && step > 0 && step < length-1 && random.IntN(2) == 0 {
					dropped++
					continue
				}
				c.Add(Edge{Channel: channel, Rising: to[channel], Sequence: sequence})
			}
		}
		if count, lost := c.take(); count != position-start || lost != dropped {
			t.Errorf("seed %d: counted %d and lost %d, want %d and %d", seed, count, lost, position-start, dropped)
		}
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
