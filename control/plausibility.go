package control

import (
	"cmp"
	"math"
	"time"

	"tankd/hal"
)

// What no hobby tank exceeds. A sample beyond one of these was garbled on its way.
const (
	// maxTurnRate is 1,100 degrees a second, just beyond the range of an MPU-6050 as tankd sets it up.
	maxTurnRate = 19.2
	// maxTrackSpeed is four times the fastest kit's top speed, in m/s.
	maxTrackSpeed = 3.0
	// maxAcceleration is the widest range that these accelerometers have.
	maxAcceleration = 16 * gravity
	// maxTotal is more radians, or metres a second, than a year adds up to. A total beyond it cannot hold a small step.
	maxTotal = 1e9
	// A monitor with nothing on it reads a little either side of 0. Above 60 V no battery is safe to touch.
	minVoltage, maxVoltage = -1.0, 60.0
)

// plausibility stands between the sensors and everything else in the controller, and passes on only what a tank could
// have measured. It drops a lone wild value and counts it. A run of them is a fault.
type plausibility struct {
	setup    Setup
	believed Readings

	gyro          gyroCheck
	accelerometer accelerometerCheck
	encoders      encoderCheck
	battery       batteryCheck
}

func newPlausibility(model Model, setup Setup) plausibility {
	p := plausibility{setup: setup}
	p.gyro.period = setup.imuPeriod()
	p.encoders.travelError = float64(setup.TravelError)
	p.useModel(model)
	return p
}

func (p *plausibility) useModel(model Model) {
	p.encoders.left.perCount = float64(model.Left.PerCount)
	p.encoders.right.perCount = float64(model.Right.PerCount)
	// A stall pulls a battery down by about 13%.
	p.battery.spikes.jump = 0.2 * float64(model.Supply)
}

// check takes a step's raw readings, which must be finite, and updates the believed ones.
func (p *plausibility) check(raw *Readings) {
	b := &p.believed
	b.Now, b.Room, b.StopPressed, b.WriteFailed = raw.Now, raw.Room, raw.StopPressed, raw.WriteFailed
	if p.gyro.isNew(raw.Rotation.At, raw.Now) {
		p.gyro.take(&b.Rotation, raw.Rotation)
	}
	if p.setup.Accelerometer && p.accelerometer.isNew(raw.Acceleration.At, raw.Now) {
		p.accelerometer.take(&b.Acceleration, raw.Acceleration)
	}
	if p.setup.Encoders && p.encoders.isNew(raw.Travel.At, raw.Now) {
		p.encoders.take(&b.Travel, raw.Travel)
	}
	if p.setup.Battery && p.battery.isNew(raw.Supply.At, raw.Now) {
		p.battery.take(&b.Supply, raw.Supply)
	}
}

// fault names the sensor that is giving a run of wild values, if one is.
func (p *plausibility) fault() Cause {
	return cmp.Or(
		p.gyro.fault(GyroWild),
		p.accelerometer.fault(GyroWild), // it is the same chip on the same wires
		p.encoders.fault(EncoderWild),
		p.battery.fault(BatteryWild))
}

func (p *plausibility) dropped() int {
	return p.gyro.dropped + p.accelerometer.dropped + p.encoders.dropped + p.battery.dropped
}

// sampleRecord is what is known of one sensor's samples so far.
type sampleRecord struct {
	// samples counts those with a possible time. The newest of them was taken at takenAt, a gap after the one before.
	samples int
	takenAt time.Duration
	gap     time.Duration
	// offeredAt is the time that the newest sample claimed, possible or not.
	offeredAt time.Duration

	dropped int
	// wildness rises by 1 for a wild sample, and falls by a tenth of itself for a sound one.
	wildness float64
}

// wildRun is three wild samples in a row, or more than one in four for a while. It cannot be two: one wrong value of
// a running total makes both the step to it and the step back look wild.
const wildRun = 3

// isNew reports whether a sample has yet to be judged. One from the future, or older than the last, is wild.
func (s *sampleRecord) isNew(at, now time.Duration) bool {
	if s.samples > 0 && (at == s.offeredAt || at == s.takenAt) {
		return false
	}
	s.offeredAt = at
	if at > now || at < s.takenAt {
		s.judge(true)
		return false
	}
	s.samples++
	s.gap, s.takenAt = at-s.takenAt, at
	return true
}

func (s *sampleRecord) isFirst() bool { return s.samples == 1 }

func (s *sampleRecord) judge(wild bool) {
	if wild {
		s.dropped++
		s.wildness = min(s.wildness+1, wildRun+1)
	} else {
		s.wildness *= 0.9
	}
}

func (s *sampleRecord) fault(cause Cause) Cause {
	if s.wildness >= wildRun {
		return cause
	}
	return ""
}

// spikeFilter tells a lone spike from a real change, by waiting one sample whenever a value jumps.
type spikeFilter struct {
	// jump is the largest change from one sample to the next that is believed at once.
	jump              float64
	believed, suspect float64
	waiting           bool
}

// settle ends any wait with the next value, and says what has become of the suspect.
func (f *spikeFilter) settle(next float64) (confirmed, refuted bool) {
	if !f.waiting {
		return false, false
	}
	f.waiting = false
	cameBack := (f.suspect-next)*sign(f.suspect-f.believed) > f.jump
	if !cameBack {
		f.believed = f.suspect
	}
	return !cameBack, cameBack
}

// admit believes a value, or makes it the suspect.
func (f *spikeFilter) admit(value float64) (believed bool) {
	if math.Abs(value-f.believed) > f.jump {
		f.suspect, f.waiting = value, true
		return false
	}
	f.believed = value
	return true
}

type batteryCheck struct {
	sampleRecord
	spikes  spikeFilter
	suspect hal.Supply
}

func (c *batteryCheck) take(believed *hal.Supply, sample hal.Supply) {
	volts := float64(sample.Voltage)
	if volts < minVoltage || volts > maxVoltage {
		c.judge(true)
		return
	}
	if *believed == (hal.Supply{}) {
		c.spikes.believed = volts
	}
	confirmed, refuted := c.spikes.settle(volts)
	if confirmed {
		*believed = c.suspect
	}
	if c.spikes.admit(volts) {
		*believed = sample
	}
	c.suspect = sample
	c.judge(refuted)
}
