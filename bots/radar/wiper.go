package radar

import "tankd/bots"

// Wiper sweeps an arc to and fro, like a windscreen wiper. It only works turns out, so any bot can use one.
type Wiper struct {
	// Centre is the heading of the arc's middle, and Reach how far it extends to each side, which is under 180.
	Centre, Reach bots.Angle
	// Step is the most that one turn covers. Its sign is the way that the wiper is going.
	Step bots.Angle

	focus, narrowed bots.Angle // the centre and reach of the narrowed arc, which is not in use at a reach of 0
	ends            int        // how many strokes have ended since the arc was narrowed
}

// Next returns the turn for a radar that is on a heading, and whether that turn ends a stroke.
func (w *Wiper) Next(heading bots.Angle) (turn bots.Angle, end bool) {
	centre, reach := w.Centre, w.Reach
	if w.narrowed > 0 {
		centre, reach = w.focus, w.narrowed
	}
	from := (heading - centre).Relative()
	to := max(-reach, min(from+w.Step, reach))
	movingOutward := to*w.Step > 0
	end = to.Abs() == reach && movingOutward
	if end {
		w.Step = -w.Step
		w.widen()
	}
	return to - from, end
}

// Narrow confines the sweep to a reach on each side of a heading, such as that of the last sighting. Unless it is
// called again, each stroke from the third on doubles the reach, until the wiper is back to its whole arc.
func (w *Wiper) Narrow(heading, reach bots.Angle) {
	w.focus, w.narrowed = heading, reach
	w.ends = 0
}

func (w *Wiper) widen() {
	w.ends++
	if w.ends < 2 {
		return
	}
	w.narrowed *= 2
	if w.narrowed >= w.Reach {
		w.narrowed = 0
	}
}
