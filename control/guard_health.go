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
	glitch = 60 * time.Millisecond
	// The voltage changes slowly, and is read only a few times a second.
	maxSupplyAge = time.Second
	// A start or a spin pulls the battery down by up to a volt for a second or so.
	sagSeconds = 5.0
	// A stock kernel pauses a program for tens of milliseconds now and then. After this long, too much has been missed.
	maxPause = 250 * time.Millisecond
)

// health finds the faults that show whether or not the tank is moving.
type health struct {
	setup           Setup
	maxAge          time.Duration
	battery         hal.Volts
	failing, tipped spell
}

func newHealth(setup Setup) health {
	// Slow reports get three of their periods, less the step that it takes to notice.
	return health{setup: setup, maxAge: max(maxSampleAge, 3*setup.ReportPeriod-Period)}
}

func (h *health) check(r *Readings, sinceLastStep time.Duration) Cause {
	failing := h.failing.length(r.WriteFailed, r.Now)
	tipped := h.tipped.length(r.Rotation.Tilt > h.setup.MaxTilt, r.Now)
	h.filterBattery(r.Supply.Voltage, sinceLastStep.Seconds())
	switch {
	case r.StopPressed:
		return StopButton
	case sinceLastStep > maxPause:
		return Overrun
	case r.Now-r.Rotation.At >= h.maxAge:
		return GyroStale
	case h.setup.Encoders && r.Now-r.Travel.At >= h.maxAge:
		return EncodersStale
	case h.setup.Battery && r.Now-r.Supply.At >= maxSupplyAge:
		return BatteryStale
	case failing >= glitch:
		return OutputFailed
	case tipped >= glitch:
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
