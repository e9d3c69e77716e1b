package loop

import (
	"cmp"
	"math"

	"tankd/control"
	"tankd/hal"
)

// read takes the newest sample of each sensor. A failed read leaves an old sample, which the guard sees for itself.
func (l *Loop) read(r *control.Readings) error {
	var gyroErr, accelerometerErr, encodersErr, batteryErr, buttonErr error
	r.Rotation, gyroErr = l.tank.Gyro.Rotation()
	if l.tank.Accelerometer != nil {
		r.Acceleration, accelerometerErr = l.tank.Accelerometer.Acceleration()
		r.Acceleration = shortened(r.Acceleration)
	}
	if l.tank.Encoders != nil {
		r.Travel, encodersErr = l.tank.Encoders.Travel()
	}
	if l.tank.Battery != nil {
		r.Supply, batteryErr = l.tank.Battery.Supply()
	}
	if l.tank.StopButton != nil {
		r.StopPressed, buttonErr = l.tank.StopButton.Pressed()
		r.StopPressed = r.StopPressed || buttonErr != nil
	}
	r.WriteFailed = l.writeErr != nil
	// The time is read last, so that no sample is from the future.
	r.Now = l.tank.Clock.Now()
	return cmp.Or(buttonErr, gyroErr, accelerometerErr, encodersErr, batteryErr)
}

// shortened drops digits far below any accelerometer's noise, which would take a third of the sample's room in a
// recording. It is done before the controller sees the sample, so that a replay has the very same one.
func shortened(a hal.Acceleration) hal.Acceleration {
	a.X, a.Y, a.Z = rounded(a.X), rounded(a.Y), rounded(a.Z)
	a.GainedX, a.GainedY = rounded(a.GainedX), rounded(a.GainedY)
	return a
}

func rounded[T ~float64](x T) T { return T(math.Round(float64(x)*1e4) / 1e4) }

func (l *Loop) write(out control.Outputs) error {
	var tracksErr, turretErr, triggerErr, heartbeatErr error
	if out.Powered {
		tracksErr = l.tank.Tracks.Drive(out.Left, out.Right)
	} else {
		tracksErr = l.tank.Tracks.Halt()
	}
	if l.tank.Trigger != nil {
		triggerErr = l.tank.Trigger.Set(out.Trigger)
	}
	if l.tank.Turret != nil && out.Powered {
		turretErr = l.tank.Turret.Aim(out.Gun)
	} else if l.tank.Turret != nil {
		turretErr = l.tank.Turret.Halt()
	}
	// Motors that no longer take orders can only be stopped by the timer that the heartbeat feeds.
	if l.tank.Heartbeat != nil && tracksErr == nil {
		heartbeatErr = l.tank.Heartbeat.Beat()
	}
	return cmp.Or(tracksErr, triggerErr, turretErr, heartbeatErr)
}
