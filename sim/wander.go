package sim

import (
	"math"
	"math/rand/v2"
)

// wander is noise that forgets its past gradually: a first-order Gauss-Markov process around zero.
type wander struct {
	value, keep, kick float64
}

func newWander(deviation, lastsSeconds float64, random *rand.Rand) wander {
	keep := math.Exp(-stepSeconds / lastsSeconds)
	return wander{value: deviation * random.NormFloat64(), keep: keep, kick: deviation * math.Sqrt(1-keep*keep)}
}

func (w *wander) step(random *rand.Rand) {
	w.value = w.keep*w.value + w.kick*random.NormFloat64()
}
