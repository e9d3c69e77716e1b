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
		"set base.port to the base's device: /dev/serial0 on a Pi's header (/dev/ttyAMA0 on a Pi 5), or one in /dev/serial/by-id for USB")
}

func (w *wiring) openBase() (string, error) {
	d := w.d
	dial := func() (io.ReadWriteCloser, error) { return dialBase(w.host, d.Base.Port) }
	port, err := dial()
	if err != nil {
		return "", err
	}
	base, err := waveshare.Open(port, w.tank.Clock, waveshare.Options{Redial: dial, Chassis: d.Base.Chassis, Up: d.Gyro.Up})
	if err != nil {
		return "", fmt.Errorf("%s: %w; check that the base is switched on, and that neither a login console nor "+
			"Waveshare's own app is using the port", d.Base.Port, err)
	}
	w.board.closers = append(w.board.closers, base)
	w.board.Period = base.Period()
	w.tank.Tracks = tracks{base, d.Motors.Sides, func() {}}
	w.fitGyro(base)
	if d.Encoders.Enabled {
		w.tank.Encoders = encoders{base, d.Encoders.Sides}
	}
	if d.Battery.Enabled {
		w.tank.Battery = base
	}
	supply, err := base.Supply()
	return fmt.Sprintf("%s firmware on %s, a report every %v, %.2f V",
		base.Firmware(), d.Base.Port, base.Period().Round(time.Millisecond), supply.Voltage), err
}
