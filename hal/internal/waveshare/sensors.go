package waveshare

import (
	"math"
	"time"

	"tankd/hal"
)

const (
	// slowestPeriod is the ROS firmware's default time between reports, which a base may keep whatever is asked.
	slowestPeriod = 50 * time.Millisecond
	// coastTime is how long a track can run on without power.
	coastTime = time.Second
	// restingNoise is one count in a pass, in m/s. An encoder that rests on the edge of a count can give it.
	restingNoise = 0.08
)

// sensors turns reports into samples.
type sensors struct {
	ros     bool
	powered time.Duration // when the motors last had power, or 0

	feedback periodMeter
	tracks   [2]track
	travel   hal.Travel
	supply   hal.Supply
	imu      imu
}

// add takes a report made at some time, and says whether it shows that the base has restarted.
func (s *sensors) add(at time.Duration, r *report) (restarted bool) {
	if r.Type.value == typeFeedback {
		restarted = s.odometersFell(r)
		if restarted {
			s.forgetOrigins()
		}
		s.ros = s.ros || r.fromROS()
		s.addTravel(at, r)
		s.addSupply(at, r)
	}
	s.imu.add(at, r, s.powered != 0)
	return restarted
}

// reporting says whether any feedback has come.
func (s *sensors) reporting() bool { return s.feedback.samples > 0 }

func (s *sensors) odometersFell(r *report) bool {
	const farFromZero = 5 // centimetres
	atZero := r.fromROS() && r.OdometerLeft.value == 0 && r.OdometerRight.value == 0
	return atZero && max(math.Abs(s.tracks[0].odometer.value), math.Abs(s.tracks[1].odometer.value)) > farFromZero
}

// forgetOrigins prepares for odometers and a yaw that start again from nothing.
func (s *sensors) forgetOrigins() {
	s.tracks[0].forgetOdometer()
	s.tracks[1].forgetOdometer()
	s.imu.yaw = number{}
}

func (s *sensors) addTravel(at time.Duration, r *report) {
	var gap time.Duration
	if s.reporting() {
		gap = at - s.feedback.last
	}
	s.feedback.add(at)
	left, right := r.Left, r.Right
	if resting := s.powered == 0 || at-s.powered > coastTime; resting {
		left, right = withoutRestingNoise(left), withoutRestingNoise(right)
	}
	powered := s.powered == at
	s.tracks[0].add(gap, left, r.OdometerLeft, powered)
	s.tracks[1].add(gap, right, r.OdometerRight, powered)
	// Without this a run of garbage would pass for a tank that stands.
	if s.travelKnown() {
		s.travel = hal.Travel{At: at, Left: s.tracks[0].counts(), Right: s.tracks[1].counts()}
	}
}

func (s *sensors) travelKnown() bool { return s.tracks[0].known() && s.tracks[1].known() }

// withoutRestingNoise zeroes a resting track's speed, since the gyro's bias is learnt only while nothing counts.
func withoutRestingNoise(reported number) number {
	if math.Abs(reported.value) < restingNoise {
		reported.value = 0
	}
	return reported
}

func (s *sensors) addSupply(at time.Duration, r *report) {
	if !r.Volts.given {
		return
	}
	s.supply = hal.Supply{At: at, Voltage: hal.Volts(r.Volts.value)}
	if s.ros {
		s.supply.Voltage /= 100
	}
}
