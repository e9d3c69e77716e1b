package control

// gains are bandwidths, in 1/s: each is how fast one kind of error is made to die away.
type gains struct {
	observer, speed, distance, heading float64
}

// Bandwidths are the feedback gains that a controller derives from the model, in 1/s: how fast it makes an error of
// speed, of distance and of heading die away.
func (m Model) Bandwidths(setup Setup) (speed, distance, heading float64) {
	g := gainsFor(m, setup)
	return g.speed, g.distance, g.heading
}

// gainsFor derives the gains from the two things that limit them: the time that a correction takes to come back as a
// reading, and the chance that the motors answer more sharply than the model says.
func gainsFor(model Model, setup Setup) gains {
	// A duty is held for a period, and a sample for a report period: on average, each is half that old.
	lag := (model.Delay + (Period+max(setup.ReportPeriod, Period))/2).Seconds()
	speed := min(25, 0.55/lag) / (1 + 2*model.Doubt.Motors)
	return gains{observer: 2 * speed, speed: speed, distance: speed / 3, heading: speed / 2}
}
