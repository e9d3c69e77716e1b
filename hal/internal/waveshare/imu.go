package waveshare

import (
	"math"
	"time"

	"tankd/hal"
	"tankd/hal/internal/inertial"
)

const (
	degree = math.Pi / 180
	// The IMU's counts have 16 bits, which end at these degrees a second and g, or sooner. More is a garbled line.
	gyroRange, accelRange = 2048, 16
	// yawJitter is the jitter, in degrees, that is taken out of a yaw. As a rate it would look like a tank in motion.
	yawJitter = 0.5
)

// imu turns the readings in reports into samples. The ROS firmware has a new one only every 73 ms or so, and repeats it
// in the reports between.
type imu struct {
	inertial.Tracker
	hasRate bool // a gyro's rate has been seen, so the firmware's yaw is not needed
	arm     bool // the reports hold a robot arm's position in place of the accelerometer's reading

	last     reading
	repeated bool // a report has repeated the reading before it
	// reports times all that carry a reading. changes times those that differ from the last as noise makes them differ.
	reports, changes periodMeter

	yaw   number
	slack float64 // degrees of yaw not yet passed on
}

// reading is what an IMU measures, in g and degrees a second.
type reading struct{ accel, gyro inertial.Vector }

func (r *report) reading() reading {
	perG, perDegreeASecond := 1000.0, 1.0
	if r.fromROS() {
		perG, perDegreeASecond = 8192, 16.4
	}
	var read reading
	for axis, rate := range [3]number{r.GX, r.GY, r.GZ} {
		read.gyro[axis] = rate.value / perDegreeASecond
	}
	if !r.Arm.given {
		read.accel = inertial.Vector{r.AX.value / perG, r.AY.value / perG, r.AZ.value / perG}
	}
	return read
}

func (r reading) inRange() bool {
	for axis := range 3 {
		if math.Abs(r.gyro[axis]) > gyroRange || math.Abs(r.accel[axis]) > accelRange {
			return false
		}
	}
	return true
}

// noisyAfter says whether two readings differ as a real IMU's do even at rest: in most axes.
func (r reading) noisyAfter(before reading) bool {
	most := func(a, b inertial.Vector) bool {
		differing := 0
		for axis := range a {
			if a[axis] != b[axis] {
				differing++
			}
		}
		return differing >= 2
	}
	return most(r.gyro, before.gyro) && (r.accel == inertial.Vector{} || most(r.accel, before.accel))
}

// add takes a report made at some time. powered says whether the motors may be moving the tank.
func (m *imu) add(at time.Duration, r *report, powered bool) {
	switch {
	case r.GZ.given:
		m.addRate(at, r, powered)
	case r.Yaw.given && !m.hasRate:
		m.addYaw(at, r)
	}
}

// noisy says whether this IMU has shown that it is never quiet, so that a repeat cannot be a new sample.
func (m *imu) noisy() bool { return m.changes.known() }

// period is the time between new samples.
func (m *imu) period() time.Duration {
	if m.noisy() && m.repeated {
		return m.changes.mean()
	}
	return m.reports.median()
}

func (m *imu) addRate(at time.Duration, r *report, powered bool) {
	read := r.reading()
	neverStarted := r.AZ.given && read == reading{} // the firmware's variables still hold their zeros
	if neverStarted || !read.inRange() {
		return
	}
	previousReport := m.reports.last
	m.reports.add(at)
	repeat := m.hasRate && read == m.last
	m.repeated = m.repeated || repeat
	if repeat && m.noisy() {
		return
	}
	taken := at
	if m.noisy() && m.repeated {
		taken = m.takenBetween(previousReport, at)
	}
	// Only a change at rest proves noise, since a quiet IMU changes too while the tank moves.
	noiseAtRest := !powered && read.noisyAfter(m.last)
	if m.hasRate && (m.noisy() || noiseAtRest) {
		m.changes.add(at)
	}
	m.last, m.hasRate, m.arm = read, true, r.Arm.given
	m.Add(taken, hal.RadiansPerSecond(inertial.Along(read.gyro, m.Up)*degree), read.accel)
}

// takenBetween estimates when a new sample was taken: after the report that lacked it, before the one that has it, and
// about a period after the last sample.
func (m *imu) takenBetween(lacked, has time.Duration) time.Duration {
	period := min(m.period(), inertial.LongestGap)
	earliest := max(lacked, has-period)
	middle, due := (earliest+has)/2, m.Rotation.At+period
	if (due - middle).Abs() > period/2 { // samples were missed, so the last says nothing of this one
		return middle
	}
	// The IMU keeps time better than the reports can show, so they correct only a part of the difference.
	return max(earliest, min(due+(middle-due)*2/5, has))
}

// addYaw is the last resort, for a general firmware that does not answer T:126. Its yaw leans on a magnetometer,
// which the motors disturb.
func (m *imu) addYaw(at time.Duration, r *report) {
	rotation := &m.Rotation
	gap := at - rotation.At
	turn := math.Remainder(r.Yaw.value-m.yaw.value, 360)
	if m.yaw.given && gap <= inertial.LongestGap {
		turn += m.slack
		m.slack = max(-yawJitter, min(turn, yawJitter))
		turn -= m.slack
		rotation.Turned += hal.Radians(turn * degree)
		rotation.Rate = hal.RadiansPerSecond(turn * degree / max(gap, rosPeriod).Seconds())
	}
	m.yaw, rotation.At = r.Yaw, at
	rotation.Tilt = hal.Radians(math.Acos(math.Cos(r.Roll.value*degree) * math.Cos(r.Pitch.value*degree)))
	m.reports.add(at)
}
