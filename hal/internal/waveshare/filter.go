package waveshare

import "math"

// The quantities that a track's filter estimates.
const (
	distance  = iota // metres since the base was opened
	speed            // metres a second
	speedBias        // what the reported speeds now add to the true one
	offset           // what the odometer adds to the distance
	quantities
)

type state = [quantities]float64

const (
	// speedWander is how much a track's speed changes in a second, as a random walk: 0.02 m/s between two reports.
	speedWander = 0.15
	// biasSeconds is how long the rounding of the speeds errs to one side. It does while a track holds its speed,
	// since each report then catches the counts in much the same phase.
	biasSeconds = 0.5
)

// filter is a Kalman filter for one track.
type filter struct {
	mean       state
	covariance [quantities]state
}

// predict lets dt seconds pass. biasSize is the standard deviation that the speeds' bias tends to.
func (f *filter) predict(dt, biasSize float64) {
	fade := math.Exp(-dt / biasSeconds)
	advance := func(s *state) {
		s[distance] += s[speed] * dt
		s[speedBias] *= fade
	}
	advance(&f.mean)
	p := &f.covariance
	for range 2 { // the rows, and then the columns
		var transposed [quantities]state
		for i := range p {
			advance(&p[i])
			for j, value := range p[i] {
				transposed[j][i] = value
			}
		}
		*p = transposed
	}
	wander := speedWander * speedWander * dt
	p[distance][distance] += wander * dt * dt / 3
	p[distance][speed] += wander * dt / 2
	p[speed][distance] += wander * dt / 2
	p[speed][speed] += wander
	p[speedBias][speedBias] += biasSize * biasSize * (1 - fade*fade)
}

// observe takes a measurement of the sum of quantities a and b, with the standard deviation of its error.
func (f *filter) observe(a, b int, measured, deviation float64) {
	var withSum state // each quantity's covariance with the sum
	for i, row := range f.covariance {
		withSum[i] = row[a] + row[b]
	}
	variance := withSum[a] + withSum[b] + deviation*deviation
	innovation := measured - f.mean[a] - f.mean[b]
	for i := range f.mean {
		f.mean[i] += withSum[i] / variance * innovation
		for j := range f.mean {
			f.covariance[i][j] -= withSum[i] * withSum[j] / variance
		}
	}
}

// reset gives one quantity a value that owes nothing to the others.
func (f *filter) reset(quantity int, value, deviation float64) {
	for i := range f.mean {
		f.covariance[i][quantity], f.covariance[quantity][i] = 0, 0
	}
	f.mean[quantity], f.covariance[quantity][quantity] = value, deviation*deviation
}

// anchor takes the distance so far as exact, and sets the offset.
func (f *filter) anchor(value, deviation float64) {
	f.reset(distance, f.mean[distance], 0)
	f.reset(offset, value, deviation)
}
