package measure

import (
	"math"

	"tankd/control"
	"tankd/hal"
)

// sides is one quantity for both tracks.
type sides struct{ left, right float64 }

func (s sides) mean() float64 { return (s.left + s.right) / 2 }

// run is a stretch of driving that the motor model can replay, and what was seen of it.
type run struct {
	first int   // the tank's step at which it starts
	start sides // speeds
	// volts[i] holds from times[i] to times[i+1], in seconds.
	times []float64
	volts []sides
	seen  []observation

	travel []sides // at each time, in the last replay
}

// quantity is what an observation measures.
type quantity int

const (
	leftSpeed quantity = iota
	rightSpeed
	aheadSpeed
	turnRate
)

// observation is the mean of a speed between two times. Means are used, since an encoder has no speed at an instant.
type observation struct {
	quantity quantity
	from, to float64
	mean     float64
	// row is an index into the run's times, near to.
	row   int
	taped bool
}

// replay runs the model on the recorded volts. No measurement corrects it on the way, so noise in the speeds cannot
// bias a fit, as it does a regression on their differences.
func (r *run) replay(model *control.Model) {
	if len(r.travel) != len(r.times) {
		r.travel = make([]sides, len(r.times))
	}
	period := control.Period.Seconds()
	left, right := hal.MetresPerSecond(r.start.left), hal.MetresPerSecond(r.start.right)
	var travel sides
	for i := 1; i < len(r.times); i++ {
		gap, volts := r.times[i]-r.times[i-1], r.volts[i-1]
		if gap < 1e-6 { // a repeated time stamp
			r.travel[i] = travel
			continue
		}
		steps := max(1, min(int(gap/period+0.5), 20))
		dt := gap / float64(steps)
		for range steps {
			nextLeft, nextRight := model.Roll(left, right, hal.Volts(volts.left), hal.Volts(volts.right), seconds(dt))
			travel.left += float64(left+nextLeft) / 2 * dt
			travel.right += float64(right+nextRight) / 2 * dt
			left, right = nextLeft, nextRight
		}
		r.travel[i] = travel
	}
}

// travelAt interpolates the last replay, searching from a row nearby.
func (r *run) travelAt(at float64, row int) sides {
	if early := at - r.times[0]; early <= 0 {
		return sides{r.start.left * early, r.start.right * early}
	}
	for row < len(r.times)-1 && r.times[row] < at {
		row++
	}
	for row > 1 && r.times[row-1] >= at {
		row--
	}
	row = max(row, 1)
	a, b := r.travel[row-1], r.travel[row]
	share := (at - r.times[row-1]) / max(r.times[row]-r.times[row-1], 1e-9)
	return sides{a.left + (b.left-a.left)*share, a.right + (b.right-a.right)*share}
}

// expected is what the last replay says that an observation should have been.
func (r *run) expected(s *observation, model *control.Model) float64 {
	delay := model.Delay.Seconds()
	from, to := r.travelAt(s.from-delay, s.row), r.travelAt(s.to-delay, s.row)
	speed := sides{(to.left - from.left) / (s.to - s.from), (to.right - from.right) / (s.to - s.from)}
	switch s.quantity {
	case leftSpeed:
		return speed.left
	case rightSpeed:
		return speed.right
	case aheadSpeed:
		return speed.mean()
	default:
		return (speed.right - speed.left) / float64(model.Width)
	}
}

// agreement is how well a model explains what was seen.
type agreement struct{ count, sum, squares, misfit float64 }

func (a *agreement) add(seen, expected float64) {
	a.count++
	a.sum += seen
	a.squares += seen * seen
	a.misfit += square(seen - expected)
}

// rSquared is the share of the variance that is explained.
func (a *agreement) rSquared() float64 { return 1 - a.misfit/(a.squares-a.sum*a.sum/a.count) }
func (a *agreement) rms() float64      { return math.Sqrt(a.misfit / a.count) }
