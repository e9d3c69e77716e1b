package pi

import (
	"errors"
	"fmt"
	"io"
	"time"

	"tankd/hal/internal/waveshare"
)

func checkBase(d Description, p *problems) {
	p.addIf(d.Base.Port == "", "the base's serial port is not set: give its device, such as /dev/serial0")
	p.addIf(d.Base.Chassis < 0 || d.Base.Chassis > 3, "the base's chassis type is %d: choose from 0 to 3",
		d.Base.Chassis)
	p.addIf(d.Encoders.Enabled && d.Encoders.Sides != d.Motors.Sides,
		"swap, invert_left and invert_right differ between the base's encoders and its motors. When tankd dies, "+
			"the base's own speed loop would then run a track at full power: rewire each motor and its encoder "+
			"as they were sold, and give these keys the same values under [motors] and [encoders]")
}

func dialBase(host Host, device string) (io.ReadWriteCloser, error) {
	port, err := host.OpenSerial(device, waveshare.Baud)
	return port, explain(err, "dialout",
		"set base.port to the base's device: /dev/serial0 on a Pi's header (/dev/ttyAMA0 on a Pi 5), "+
			"or one in /dev/serial/by-id for USB")
}

func (o *opener) openBase() (string, error) {
	d := o.d
	dial := func() (io.ReadWriteCloser, error) { return dialBase(o.host, d.Base.Port) }
	port, err := dial()
	if err != nil {
		return "", err
	}
	options := waveshare.Options{Redial: dial, Chassis: d.Base.Chassis, Up: d.Gyro.Up}
	base, err := waveshare.Open(port, o.tank.Clock, options)
	if err != nil {
		return "", fmt.Errorf("%s: %w; check that the base is switched on, and that neither a login console nor "+
			"Waveshare's own app is using the port", d.Base.Port, err)
	}
	o.board.closers = append(o.board.closers, base)
	traits := base.Traits()
	o.board.Period, o.board.ReportPeriod = traits.IMUPeriod, traits.ReportPeriod
	o.tank.Tracks = tracks{base, d.Motors.Sides, func() {}}
	o.fitBaseIMU(base)
	if d.Encoders.Enabled {
		o.tank.Encoders = encoders{base, d.Encoders.Sides}
		o.board.TravelError = waveshare.TravelError
	}
	if d.Battery.Enabled {
		o.tank.Battery = base
	}
	o.watchBase()
	supply, err := base.Supply()
	return fmt.Sprintf("%s firmware on %s, a report every %v, a new IMU sample every %v, %.2f V",
		traits.Firmware, d.Base.Port, traits.ReportPeriod.Round(time.Millisecond),
		traits.IMUPeriod.Round(time.Millisecond), supply.Voltage), err
}

func (o *opener) fitBaseIMU(base *waveshare.Base) {
	o.fitGyro(base)
	traits := base.Traits()
	if traits.Accelerometer {
		o.tank.Accelerometer = base
	}
	if traits.Arm {
		o.warn("the base reports a robot arm in place of its accelerometer, so tankd cannot sense a tilt or a jolt: " +
			"set base.chassis to the base's type, which switches the arm off")
	}
	if traits.QuietIMU {
		o.warn("the base's IMU shows no noise, so it may be frozen: switch the base off and on")
	}
}

func (s *stopper) base() {
	port, err := dialBase(s.host, s.d.Base.Port)
	if err == nil {
		err = errors.Join(waveshare.Stop(port), port.Close())
	}
	s.note("base", err)
}
