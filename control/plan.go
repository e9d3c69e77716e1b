package control

import (
	"math"
	"time"

	"tankd/hal"
)

// Plan is what the tank is to do for a short while. Every plan expires.
type Plan struct {
	// The tank goes from one pose to the other in the time Lasts, at a steady rate but for a Ramp at each end.
	From, To    hal.Pose
	Lasts, Ramp time.Duration
	// Linger is how long after its end the plan may still brake the tank and hold it at To. Then it expires.
	Linger time.Duration
	// Last says that no other plan need follow. When any other kind expires, whoever makes them has hung: a fault.
	Last bool

	// OpenLoop makes the plan give the duties Left and Right in place of tracking the poses, to measure a tank.
	OpenLoop    bool
	Left, Right hal.Duty

	// Gun is the turret's angle from the hull's front. Fire pulses the trigger as the plan begins.
	Gun  hal.Radians
	Fire bool
}

// Move plans a drive ahead, or back if negative, from rest to rest. It keeps half the power in hand, and no track
// goes faster than limit.
func (m Model) Move(from hal.Pose, ahead hal.Metres, limit hal.MetresPerSecond) Plan {
	sin, cos := math.Sincos(float64(from.Heading))
	to := hal.Pose{X: from.X + ahead*hal.Metres(cos), Y: from.Y + ahead*hal.Metres(sin), Heading: from.Heading}
	return m.restToRest(from, to, ahead, 0, limit)
}

// Turn plans a spin on the spot, anticlockwise if positive, as [Model.Move] plans a drive.
func (m Model) Turn(from hal.Pose, by hal.Radians, limit hal.MetresPerSecond) Plan {
	to := hal.Pose{X: from.X, Y: from.Y, Heading: from.Heading + by}
	return m.restToRest(from, to, hal.Metres(by)*m.Width/2, m.Scrub, limit)
}

func (m Model) restToRest(from, to hal.Pose, travel hal.Metres, scrub hal.Volts, limit hal.MetresPerSecond) Plan {
	motor := m.Left.Forward
	// A tank that can barely spin still gets a plan, which the guard then judges.
	spare := max(m.Supply-motor.KS-scrub, m.Supply/10)
	cruise := min(float64(spare)/2/motor.KV, float64(limit))
	// Over three time constants, speeding up takes a third of the voltage that cruising does. In 0.3 s it takes less
	// than the grip of tile.
	ramp := seconds(max(0.3, 3*m.timeConstant()))
	lasts := max(seconds(math.Abs(float64(travel))/cruise), ramp) + ramp
	// A tank weaker than its model falls behind, and needs time in proportion to catch up.
	return Plan{From: from, To: to, Lasts: lasts, Ramp: ramp, Linger: lasts + 4*time.Second, Last: true}
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func finitePose(p hal.Pose) bool { return finite(float64(p.X), float64(p.Y), float64(p.Heading)) }

func (p *Plan) finite() bool {
	return finitePose(p.From) && finitePose(p.To) && finite(float64(p.Left), float64(p.Right), float64(p.Gun))
}

// progress is the share of the plan done at a time since it began, with its first and second derivative.
func (p *Plan) progress(elapsed time.Duration) (done, rate, acceleration float64) {
	if elapsed >= p.Lasts {
		return 1, 0, 0
	}
	t, lasts, ramp := elapsed.Seconds(), p.Lasts.Seconds(), min(p.Ramp, p.Lasts/2).Seconds()
	cruise := 1 / (lasts - ramp)
	left := lasts - t
	switch {
	case t < ramp:
		return cruise * t * t / (2 * ramp), cruise * t / ramp, cruise / ramp
	case left < ramp:
		return 1 - cruise*left*left/(2*ramp), cruise * left / ramp, -cruise / ramp
	default:
		return cruise * (t - ramp/2), cruise, 0
	}
}
