package loop

import (
	"errors"
	"time"

	"tankd/control"
	"tankd/hal"
)

// armTimeout is how long a request to arm waits for the first samples and for the two still seconds that give the
// gyro's bias.
const armTimeout = 6 * time.Second

// mailbox holds orders until the next step, and the answers that their givers wait for.
type mailbox struct {
	stop  control.Cause
	model *control.Model
	place *hal.Pose
	calls []func()
	// collected and answered count the steps that have begun and ended, and stoppedBy is the one with the last stop.
	collected, answered, stoppedBy uint64
	// toldToStop says that the stop command has been given at some time.
	toldToStop bool

	// next is the plan to be collected, and taken the one last collected, which a step's Orders point to.
	next, taken control.Plan
	planned     bool
	// following is true from a plan's being given until outcome is its answer.
	following bool
	outcome   Step

	arming     bool
	armBy      time.Duration // 0 until the request is first collected
	armRefusal error
}

func (m *mailbox) collect(now time.Duration) (Orders, []func()) {
	// A stop has a step to itself, so that it is seen and felt even if the tank is armed again at once.
	orders := Orders{Stop: m.stop, Model: m.model, Place: m.place, Arm: m.arming && m.stop == ""}
	calls := m.calls
	m.collected++
	if m.planned {
		m.taken = m.next
		orders.Plan = &m.taken
	}
	if m.arming && m.armBy == 0 {
		m.armBy = now + armTimeout
	}
	m.stop, m.model, m.place, m.planned, m.calls = "", nil, nil, false, nil
	return orders, calls
}

func (m *mailbox) answer(s *Step, refusal error) {
	m.answered++
	triedToArm := m.arming && s.Orders.Arm && m.armBy != 0
	if triedToArm && (!isTransient(refusal) || s.Readings.Now >= m.armBy) {
		m.arming, m.armRefusal = false, nil
		if refusal != nil {
			m.armRefusal = explained(refusal, s.Err)
		}
	}
	planEnded := !m.planned && !s.State.Following
	if m.following && planEnded {
		m.following, m.outcome = false, *s
	}
}

// isTransient reports whether a refusal to arm is one that a tank gives while it is starting up.
func isTransient(refusal error) bool {
	var cause control.Cause
	if refusal == nil || !errors.As(refusal, &cause) {
		return false
	}
	switch cause {
	case control.NotStill, control.GyroStale, control.EncodersStale, control.BatteryStale, control.Overrun:
		return true
	default:
		return false
	}
}

// halt voids whatever was ordered before a stop, so that nothing can overtake it.
func (m *mailbox) halt(why control.Cause) {
	// The first cause in a period stands. But a tank that is stopped for its attendant is armed again afterwards,
	// so such a stop must not hide a stop command.
	forAttendant := m.stop == control.Attended || m.stop == control.Lost
	if m.stop == "" || (forAttendant && why == control.StopCommand) {
		m.stop = why
	}
	m.planned = false
	m.stoppedBy = m.collected + 1
	m.toldToStop = m.toldToStop || why == control.StopCommand
	if m.arming {
		m.arming, m.armRefusal = false, why
	}
}
