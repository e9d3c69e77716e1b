package movement

import (
	"math"

	"tankd/bots/internal/situation"
)

// aimHistory records where the enemy has aimed through a battle, each time with the situation that we were in.
type aimHistory struct{ aims situation.Log }

const aimsKept, aimsRecalled = 2000, 20

var aimWeights = situation.Situation{
	situation.Flight: 3, situation.Lateral: 4, situation.Receding: 1, situation.Gaining: 2,
	situation.RoomAhead: 3, situation.RoomBehind: 1, situation.SinceTurn: 1, situation.SinceBrake: 1,
}

// assess works out a wave's chances, which add up to 1.
func (h *aimHistory) assess(w *enemyWave) {
	clear(w.chance[:])
	w.expect(0, 0.3/float64(1+h.aims.Len())) // most guns start head-on, and many stay so
	for _, n := range h.aims.Nearest(w.situation, aimWeights, aimsRecalled) {
		// A gun that learns moves on, so an aim counts for less as it ages.
		w.expect(n.Factor, 1/((0.3+n.Distance)*math.Pow(5+float64(n.Age), 0.3)))
	}
	total := 0.0
	for _, c := range w.chance {
		total += c
	}
	for bin := range w.chance {
		w.chance[bin] /= total
	}
}
