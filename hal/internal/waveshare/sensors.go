package waveshare

import (
	"math"
	"slices"
	"time"

	"tankd/hal"
	"tankd/hal/internal/inertial"
)

const (
	degree = math.Pi / 180
	// slowestPeriod is the ROS firmware's default time between reports, which a base may keep whatever is asked.
	slowestPeriod = 50 * time.Millisecond
	// fastestTurn is beyond any tank, in degrees a second. A line has no checksum, so such a rate is a garbled one.
	fastestTurn = 1000
	// yawPlay is the jitter, in degrees, that is taken out of a yaw. As a rate it would look like a tank in motion.
	yawPlay = 0.5
	// coastTime is how long a track can run on without power.
	coastTime = time.Second
)

// sensors turns reports into samples.
type sensors struct {
	ros     bool
	powered time.Duration // when the motors last had power, or 0
	reports int           // of feedback
	tracks  [2]track
	travel  hal.Travel
	supply  hal.Supply

	tracker inertial.Tracker
	hasRate bool       // a gyro's rate has been seen, so the firmware's yaw is not needed
	imu     [6]float64 // the last raw reading
	noisy   int        // readings at rest that differed from the last in most axes
	frozen  bool
	yaw     number
	slack   float64 // degrees of yaw not yet passed on

	turnPace, travelPace pace
}

// add takes a report, and says whether it shows that the base has restarted.
func (s *sensors) add(at time.Duration, r *report) (restarted bool) {
	if r.Type.value == typeFeedback {
		restarted = s.addFeedback(at, r)
	}
	switch {
	case r.GZ.given:
		s.addRate(at, r)
	case r.Yaw.given && !s.hasRate:
		s.addYaw(at, r)
	}
	return restarted
}

func (s *sensors) addFeedback(at time.Duration, r *report) (restarted bool) {
	s.ros = s.ros || r.fromROS()
	gap := at - s.travel.At
	if s.reports++; s.reports == 1 {
		gap = 0
	}
	if r.fromROS() && r.OdometerLeft.value == 0 && r.OdometerRight.value == 0 {
		for i := range s.tracks {
			if t := &s.tracks[i]; math.Abs(t.odometer.value) > 5*centimetre {
				restarted = true
			}
		}
	}
	if restarted {
		s.forgetOrigins()
	}
	if s.powered == 0 || at-s.powered > coastTime {
		r.Left, r.Right = hushed(r.Left), hushed(r.Right)
	}
	s.tracks[0].add(gap, r.Left, r.OdometerLeft)
	s.tracks[1].add(gap, r.Right, r.OdometerRight)
	s.travel = hal.Travel{At: at, Left: s.tracks[0].counts(), Right: s.tracks[1].counts()}
	s.travelPace.add(at)
	if r.Volts.given {
		s.supply = hal.Supply{At: at, Voltage: hal.Volts(r.Volts.value)}
		if s.ros {
			s.supply.Voltage /= 100
		}
	}
	return restarted
}

// hushed drops the noise from a resting track's speed, since the gyro's bias is learnt only while nothing counts.
func hushed(speed number) number {
	if math.Abs(speed.value) < speedNoise {
		speed.value = 0
	}
	return speed
}

// forgetOrigins prepares for odometers and a yaw that start again from nothing.
func (s *sensors) forgetOrigins() {
	s.tracks[0].odometer, s.tracks[1].odometer, s.yaw = number{}, number{}, number{}
}

func (s *sensors) addRate(at time.Duration, r *report) {
	imu := [6]float64{r.AX.value, r.AY.value, r.AZ.value, r.GX.value, r.GY.value, r.GZ.value}
	changed := 0
	for i := range imu {
		if imu[i] != s.imu[i] {
			changed++
		}
	}
	// A repeat means a frozen IMU only if this one has shown that it is never quiet, even at rest.
	const enough = 5
	if s.powered == 0 && changed >= 4 {
		s.noisy = min(s.noisy+1, enough)
	}
	if s.frozen = changed == 0 && s.noisy == enough; s.frozen {
		return
	}
	s.imu = imu
	rate := inertial.Along(inertial.Vector(imu[3:]), s.tracker.Up)
	if r.Type.value == typeFeedback && s.ros {
		rate /= 16.4
	}
	if math.Abs(rate) > fastestTurn {
		return
	}
	s.hasRate = true
	s.tracker.Add(at, hal.RadiansPerSecond(rate*degree), inertial.Vector(imu[:3]))
	s.turnPace.add(at)
}

// addYaw is the last resort, for a general firmware that does not answer T:126. Its yaw leans on a magnetometer,
// which the motors disturb.
func (s *sensors) addYaw(at time.Duration, r *report) {
	rotation := &s.tracker.Rotation
	gap := at - rotation.At
	turn := math.Remainder(r.Yaw.value-s.yaw.value, 360)
	if s.yaw.given && gap <= inertial.LongestGap && math.Abs(turn) <= fastestTurn*max(gap, slowestPeriod).Seconds() {
		turn += s.slack
		s.slack = within(turn, yawPlay)
		turn -= s.slack
		rotation.Turned += hal.Radians(turn * degree)
		rotation.Rate = hal.RadiansPerSecond(turn * degree / max(gap, rosPeriod).Seconds())
	}
	s.yaw, rotation.At = r.Yaw, at
	rotation.Tilt = hal.Radians(math.Acos(math.Cos(r.Roll.value*degree) * math.Cos(r.Pitch.value*degree)))
	s.turnPace.add(at)
}

// pace measures the time between a sensor's samples.
type pace struct {
	last    time.Duration
	gaps    [7]time.Duration
	samples int
}

func (p *pace) add(at time.Duration) {
	p.gaps[p.samples%len(p.gaps)] = at - p.last
	p.last = at
	p.samples++
}

func (p *pace) known() bool { return p.samples > len(p.gaps) }

// period is the median of the latest gaps, which one late report does not move.
func (p *pace) period() time.Duration {
	gaps := p.gaps
	slices.Sort(gaps[:])
	return gaps[len(gaps)/2]
}
