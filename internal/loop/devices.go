package loop

import (
	"cmp"

	"tankd/control"
)

// read takes the newest sample of each sensor. A failed read leaves an old sample, which the guard sees for itself.
func (l *Loop) read(r *control.Readings) error {
	var gyroErr, accelerometerErr, encodersErr, batteryErr, buttonErr error
	r.Rotation, gyroErr = l.tank.Gyro.Rotation()
	if l.tank.Accelerometer != nil {
		r.Acceleration, accelerometerErr = l.tank.Accelerometer.Acceleration()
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
