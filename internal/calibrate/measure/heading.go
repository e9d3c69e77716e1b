package measure

import (
	"time"

	"tankd/control"
	"tankd/hal"
)

// turned is the angle that the gyro saw between two steps.
func (s *session) turned(from, to int) float64 {
	return s.gyroAngle(s.model().GyroScale, s.rotation(from), s.rotation(to))
}

func (s *session) gyroAngle(scale float64, from, to hal.Rotation) float64 {
	return (float64(to.Turned-from.Turned) - float64(s.Calibration.GyroBias)*(to.At-from.At).Seconds()) / scale
}

// rateSince is the mean rate of turn from a step until now.
func (s *session) rateSince(from int) float64 {
	now := s.now()
	return s.turned(from, now) / max((s.rotation(now).At-s.rotation(from).At).Seconds(), 0.01)
}

// rotation is the gyro's reading at a step. A slow gyro's is brought to the time of that step's encoder counts,
// since a spinning tank turns by ten degrees between its samples.
func (s *session) rotation(step int) hal.Rotation {
	steps := s.Tank.Steps()
	readings := &steps[step].Readings
	if s.Setup.IMUPeriod <= control.Period || !s.Setup.Encoders {
		return readings.Rotation
	}
	at := readings.Travel.At
	for step > 0 && steps[step].Readings.Rotation.At > at {
		step--
	}
	before := steps[step].Readings.Rotation
	for ; step < len(steps); step++ {
		sample := steps[step].Readings.Rotation
		if sample.At > at {
			return between(before, sample, at)
		}
		before = sample
	}
	return extrapolated(before, at)
}

// between interpolates two samples, taking the rate to change steadily from the one to the other.
func between(a, b hal.Rotation, at time.Duration) hal.Rotation {
	gap := (b.At - a.At).Seconds()
	if gap <= 0 {
		return a
	}
	done := (at - a.At).Seconds() / gap
	change := float64(b.Rate - a.Rate)
	a.Turned += hal.Radians(float64(b.Turned-a.Turned)*done - change*gap*done*(1-done)/2)
	a.Rate += hal.RadiansPerSecond(change * done)
	a.At = at
	return a
}

// extrapolated extrapolates the newest sample.
func extrapolated(r hal.Rotation, at time.Duration) hal.Rotation {
	r.Turned += hal.Radians(float64(r.Rate) * (at - r.At).Seconds())
	r.At = at
	return r
}
