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
	switch wild := p.fault(); {
	case r.StopPressed:
		return StopButton
	case sinceLastStep > maxPause:
		return Overrun
	case wild != "":
		return wild
	case r.Now-p.gyro.takenAt >= h.maxIMUAge,
		h.setup.Accelerometer && r.Now-p.accelerometer.takenAt >= h.maxIMUAge:
		return GyroStale
	case h.setup.Encoders && r.Now-p.encoders.takenAt >= h.maxTravelAge:
		return EncodersStale
	case h.setup.Battery && r.Now-p.battery.takenAt >= maxSupplyAge:
		return BatteryStale
	case failing >= glitchTime:
		return OutputFailed
	case leaning >= h.tipTime && !h.wasUpright:
		return GyroMounting
	case leaning >= h.tipTime:
		return Tipped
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
