package control

import (
	"time"

	"tankd/hal"
)

const (
	// A dead sensor is noticed at the first step after its sample is this old, and so within 90 ms.
	maxSampleAge = 80 * time.Millisecond
	// A loose wire fails a write now and then, and a bump shakes an accelerometer. Either is a fault once it has
	// lasted this long; with one step to see it begin and one for the device to report it, that is within 80 ms.
	glitchTime = 60 * time.Millisecond
	// The voltage changes slowly, and is read only a few times a second.
	maxSupplyAge = time.Second
	// A start or a spin pulls the battery down by up to a volt for a second or so.
	sagSeconds = 5.0
	// A stock kernel pauses a program for tens of milliseconds now and then. After this long, too much has been missed.
	maxPause = 250 * time.Millisecond
)

// health finds the faults that show whether or not the tank is moving.
type health struct {
	setup                   Setup
	maxIMUAge, maxTravelAge time.Duration
	tipTime                 time.Duration
	battery                 hal.Volts
	failing, leaning        heldFor
	// wasUpright says that the gyro has read upright at some time, and so is mounted as the configuration says.
	wasUpright bool
}

func newHealth(setup Setup) health {
	h := health{
		setup: setup,
		// Slow reports get three of their periods, less the step that it takes to notice.
		maxTravelAge: max(maxSampleAge, 3*setup.ReportPeriod-Period),
		// One sample of a slow IMU outlasts a glitch, and only the next can bear it out.
		tipTime: max(glitchTime, setup.IMUPeriod+setup.ReportPeriod+Period),
	}
	// An IMU that is slower than the reports has its sample wait for one of them, and then cross the wire.
	h.maxIMUAge = max(h.maxTravelAge, 3*setup.IMUPeriod+2*setup.ReportPeriod)
	return h
}

func (h *health) check(p *plausibility, sinceLastStep time.Duration) Cause {
	r := &p.believed
	leans := r.Rotation.Tilt > h.setup.MaxTilt
	if !leans && p.gyro.samples > 0 {
		h.wasUpright = true
	}
	leaning := h.leaning.update(leans, r.Now)
	failing := h.failing.update(r.WriteFailed, r.Now)
	h.filterBattery(r.Supply.Voltage, sinceLastStep.Seconds())
	wild := p.fault()
	gyroSilent := r.Now-p.gyro.takenAt >= h.maxIMUAge
	accelerometerSilent := h.setup.Accelerometer && r.Now-p.accelerometer.takenAt >= h.maxIMUAge
	switch {
	// The button opens a circuit, so a broken wire presses it too.
	case r.StopPressed:
		return StopButton
	// The computer paused, and the motors ran on unwatched.
	case sinceLastStep > maxPause:
		return Overrun
	// Noise on a wire, or a serial link that garbles its lines.
	case wild != "":
		return wild
	// A loose wire, a dead bus, or a chip that has frozen or reset. The next two are the same for the other sensors.
	case gyroSilent || accelerometerSilent:
		return GyroStale
	case h.setup.Encoders && r.Now-p.encoders.takenAt >= h.maxTravelAge:
		return EncodersStale
	case h.setup.Battery && r.Now-p.battery.takenAt >= maxSupplyAge:
		return BatteryStale
	// The motor driver does not answer, so the motors may have an old duty.
	case failing >= glitchTime:
		return OutputFailed
	// The chip lies another way up than gyro.up says.
	case leaning >= h.tipTime && !h.wasUpright:
		return GyroMounting
	// The tank has fallen over, is climbing something, or has been picked up.
	case leaning >= h.tipTime:
		return Tipped
	// Lithium cells are ruined below about 3 V each.
	case h.setup.Battery && h.battery < h.setup.Cutoff:
		return BatteryFlat
	}
	return ""
}

func (h *health) filterBattery(volts hal.Volts, dt float64) {
	switch {
	case !h.setup.Battery:
	case h.battery == 0:
		h.battery = volts
	default:
		h.battery += (volts - h.battery) * hal.Volts(max(0, dt)/(max(0, dt)+sagSeconds))
	}
}
