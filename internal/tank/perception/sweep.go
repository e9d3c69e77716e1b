package perception

import (
	"math"
	"time"

	"tankd/hal"
	"tankd/internal/tank/perception/objects"
	"tankd/internal/tank/plane"
)

// trail is the last third of a second of dead reckoning, oldest first. It is never placed or corrected.
type trail struct {
	marks [32]mark
	count int
}

type mark struct {
	at   time.Duration
	pose hal.Pose
}

func (t *trail) add(m mark) {
	if t.count == len(t.marks) {
		t.count = copy(t.marks[:], t.marks[1:])
	}
	t.marks[t.count] = m
	t.count++
}

// at interpolates, and keeps to the trail's ends beyond them.
func (t *trail) at(when time.Duration) hal.Pose {
	i := t.count - 1
	for i > 0 && t.marks[i].at > when {
		i--
	}
	from := t.marks[i]
	if i == t.count-1 || when <= from.at {
		return from.pose
	}
	to := t.marks[i+1]
	done := float64(when-from.at) / float64(to.at-from.at)
	p := plane.Of(from.pose).Times(1 - done).Plus(plane.Of(to.pose).Times(done))
	return p.Facing(from.pose.Heading + (to.pose.Heading-from.pose.Heading)*hal.Radians(done))
}

// unsmear is what a scan would have shown had it all been taken at its end, in the tank's frame, without strays.
func (s *Setup) unsmear(scan hal.Scan, t *trail) objects.Sweep {
	// A return from the body may seem this far outside it. That is less than the berth, or things would vanish as they neared.
	const scatter = 0.01
	sweep := objects.Sweep{
		At: scan.At, From: plane.Of(s.Mount),
		Points: make([]plane.Point, 0, len(scan.Beams)), Times: make([]time.Duration, 0, len(scan.Beams)),
	}
	last := t.at(scan.At)
	mount, end := plane.FrameOf(s.Mount), plane.FrameOf(last)
	for i, beam := range scan.Beams {
		if !(beam.Range > 0) || stray(scan.Beams, i) {
			continue
		}
		p, then := mount.Out(plane.Toward(float64(beam.Angle)).Times(float64(beam.Range))), t.at(beam.At)
		if math.Abs(p.X) > float64(s.Length)/2+scatter || math.Abs(p.Y) > float64(s.Width)/2+scatter {
			sweep.Points, sweep.Times = append(sweep.Points, end.In(plane.FrameOf(then).Out(p))), append(sweep.Times, beam.At)
		} else {
			// The body goes along with the lidar, so only the direction of its shadow has changed.
			sweep.Body = append(sweep.Body, p.Minus(sweep.From).Turned(plane.Toward(float64(then.Heading-last.Heading))).Plus(sweep.From))
		}
	}
	// A tank that turns against its lidar leaves a wedge unswept, between the last beam and the first.
	for unswept := float64(last.Heading - t.at(scan.Beams[0].At).Heading); unswept > plane.Degree; unswept -= plane.Degree {
		edge := plane.Toward(float64(scan.Beams[0].Angle) - unswept + plane.Degree/2)
		sweep.Body = append(sweep.Body, mount.Out(edge.Times(scatter)))
	}
	return sweep
}

// stray reports whether no beam near this one has a like range. Dust gives such returns, and so does a beam that
// straddles an edge.
func stray(beams []hal.Beam, i int) bool {
	like := 0.04 + 0.03*float64(beams[i].Range)
	for _, j := range [...]int{i - 1, i + 1, i - 2, i + 2} {
		if j >= 0 && j < len(beams) && beams[j].Range > 0 && math.Abs(float64(beams[j].Range-beams[i].Range)) < like {
			return false
		}
	}
	return true
}
