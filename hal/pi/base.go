package pi

import (
	"fmt"
	"io"
	"time"

	"tankd/hal/internal/waveshare"
)

func dialBase(host Host, device string) (io.ReadWriteCloser, error) {
	port, err := host.OpenSerial(device, waveshare.Baud)
	return port, explain(err, "dialout",
		"set base.port to the base's device: /dev/serial0 on a Pi's header (/dev/ttyAMA0 on a Pi 5), "+
			"or one in /dev/serial/by-id for USB")
}

func (w *wiring) openBase() (string, error) {
	d := w.d
	dial := func() (io.ReadWriteCloser, error) { return dialBase(w.host, d.Base.Port) }
	port, err := dial()
	if err != nil {
		return "", err
	}
	options := waveshare.Options{Redial: dial, Chassis: d.Base.Chassis, Up: d.Gyro.Up}
	base, err := waveshare.Open(port, w.tank.Clock, options)
	if err != nil {
		return "", fmt.Errorf("%s: %w; check that the base is switched on, and that neither a login console nor "+
			"Waveshare's own app is using the port", d.Base.Port, err)
	}
	w.board.closers = append(w.board.closers, base)
	traits := base.Traits()
	w.board.Period, w.board.ReportPeriod = traits.IMUPeriod, traits.ReportPeriod
	w.tank.Tracks = tracks{base, d.Motors.Sides, func() {}}
	w.fitBaseIMU(base)
	if d.Encoders.Enabled {
		w.tank.Encoders = encoders{base, d.Encoders.Sides}
		w.board.TravelError = waveshare.TravelError
	}
	if d.Battery.Enabled {
		w.tank.Battery = base
	}
	supply, err := base.Supply()
	return fmt.Sprintf("%s firmware on %s, a report every %v, a new IMU sample every %v, %.2f V",
		traits.Firmware, d.Base.Port, traits.ReportPeriod.Round(time.Millisecond),
		traits.IMUPeriod.Round(time.Millisecond), supply.Voltage), err
}

func (w *wiring) fitBaseIMU(base *waveshare.Base) {
	w.fitGyro(base)
	traits := base.Traits()
	if traits.Accelerometer {
		w.tank.Accelerometer = base
	}
	if traits.Arm {
		w.warn("the base reports a robot arm in place of its accelerometer, so tankd cannot sense a tilt or a jolt: " +
			"set base.chassis to the base's type, which switches the arm off")
	}
	if traits.QuietIMU {
		w.warn("the base's IMU shows no noise, so it may be frozen: switch the base off and on")
	}
}
