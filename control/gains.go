package control

import "time"

// gains are one axis's bandwidths, in 1/s: each is how fast one kind of error is made to die away.
type gains struct {
	observer, speed, position float64
}

// tuning is the gains for driving, which the encoders sense, and for turning, which the gyro senses.
type tuning struct{ ahead, turn gains }

// Bandwidths are the feedback gains that a controller derives from the model, in 1/s: how fast it makes an error of
// speed, of distance and of heading die away.
func (m Model) Bandwidths(setup Setup) (speed, distance, heading float64) {
	t := tune(m, setup)
	return t.ahead.speed, t.ahead.position, t.turn.position
}

// tune derives the gains. The observer is twice as fast as the speed loop that it feeds. A position loop round a speed
// loop is damped by ½√(speed/position): 0.87 for distance, which must not overshoot, and a quicker 0.71 for heading.
func tune(model Model, setup Setup) tuning {
	ahead := speedBandwidth(model, max(setup.ReportPeriod, Period))
	if setup.TravelError > 0 {
		// The observer turns an error of travel into one of speed, at about its bandwidth. Errors are mostly a
		// quarter of the largest, and a quarter of this rattles the duty by a tenth.
		const mostSpeedNoise = 0.16
		ahead = min(ahead, mostSpeedNoise/float64(setup.TravelError)/2)
	}
	turn := speedBandwidth(model, setup.imuPeriod())
	return tuning{
		ahead: gains{observer: 2 * ahead, speed: ahead, position: ahead / 3},
		turn:  gains{observer: 2 * turn, speed: turn, position: turn / 2},
	}
}

// speedBandwidth follows from the two things that limit it: the time that a correction takes to come back as a
// reading, and the chance that the motors answer more sharply than the model says.
func speedBandwidth(model Model, samplePeriod time.Duration) float64 {
	const (
		// A lag costs bandwidth × lag of phase. These 32 degrees leave a margin of nearly 60.
		phaseSpent = 0.55
		// Faster than this, one count of a common encoder (0.1 mm) is a tenth of full duty.
		fastest = 25
	)
	// A duty is held for a period, and a sample until the next: on average, each is half that old.
	lag := (Period + samplePeriod).Seconds() / 2
	// The forecast takes the delay out of the loop, as far as the model is right.
	// The delay itself is known only to a period.
	lag += min(model.Delay.Seconds(), Period.Seconds()+2*model.Doubt.Motors*model.Delay.Seconds())
	return min(fastest, phaseSpent/lag) / (1 + 2*model.Doubt.Motors)
}
