package fakepi_test

import (
	"fmt"
	"testing"
	"time"

	"tankd/hal"
	"tankd/internal/testkit/fakepi"
	"tankd/internal/testkit/fakepi/board"
	"tankd/sim"
)

func TestEncodersKeepTheirCountThroughLateThreadsAndNoise(t *testing.T) {
	for name, faults := range map[string][]board.Fault{
		"late threads": {board.LateEdgeThreads},
		"noise":        {board.NoisyEncoders},
		"both":         {board.LateEdgeThreads, board.NoisyEncoders},
	} {
		for seed := range uint64(4) {
			simulated(t, fmt.Sprint(name, seed), func(t *testing.T) {
				r := fakepi.New(t, "tb6612", fakepi.Options{Board: board.Options{Seed: seed}})
				tank := r.Open().Tank
				for _, fault := range faults {
					r.Inject(fault)
				}
				for _, duties := range [][2]hal.Duty{{0, 0}, {0.3, 0.3}, {1, 1}, {-0.6, 0.6}, {0, 0}, {0, 0}} {
					drive(t, tank, duties[0], duties[1], 2*time.Second)
					var want hal.Travel
					r.Do(func(t *sim.Tank) { want, _ = t.Devices().Encoders.Travel() })
					got, _ := tank.Encoders.Travel() // it tells of the lost edges
					left, right := got.Left-want.Left, got.Right-want.Right
					const millimetre = 8
					if max(left, -left, right, -right) > millimetre {
						t.Fatalf("after duties %v the counts are out by %d and %d", duties, left, right)
					}
				}
			})
		}
	}
}
