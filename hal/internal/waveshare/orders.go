package waveshare

import (
	"fmt"
	"io"
	"math"
	"time"

	"tankd/hal"
)

const (
	// The link carries 11.5 kB a second. A ROS report is about 130 bytes. The general firmware needs two kinds of
	// line, of about 100 and 200 bytes, and sends the longer only when asked.
	rosPeriod, generalPeriod, imuPeriod = 20 * time.Millisecond, 40 * time.Millisecond, 30 * time.Millisecond

	// repeatEvery renews an unchanged order several times within the heartbeat.
	repeatEvery = 50 * time.Millisecond
	// settingsEvery bounds how long a restart that went unnoticed can leave the heartbeat at its default of 3 s.
	settingsEvery = time.Second

	// stop turns the speed loop off, with no PWM. A speed of 0 (T:1) would run that loop, and could add to its
	// integral, which the firmware never clears. T:0 is not in both firmwares.
	stop = `{"T":11,"L":0,"R":0}` + "\n"
	// settings are the heartbeat, no echo, no debug text, the time between reports, and reports on.
	settings = `{"T":136,"cmd":300}` + "\n" + `{"T":143,"cmd":0}` + "\n" + `{"T":605,"cmd":0}` + "\n" +
		`{"T":142,"cmd":%d}` + "\n" + `{"T":131,"cmd":1}` + "\n"
)

// Stop tells a base in any state to stop its motors.
func Stop(port io.Writer) error {
	// The first line end finishes whatever a dead program left half written.
	_, err := io.WriteString(port, "\n"+stop)
	return err
}

// orders decides what to send to the base, and when.
type orders struct {
	chassis    int
	chassisSet bool

	driving, stopDue bool
	pwm, sent        [2]int
	renewed          bool // Drive has been called since the last order went

	nextOrder, nextSettings, nextIMU time.Duration
}

// drive records an order, and says whether it should go at once.
func (o *orders) drive(left, right hal.Duty) bool {
	for i, duty := range [2]hal.Duty{left, right} {
		o.pwm[i] = int(math.Round(255 * float64(max(-1, min(duty, 1)))))
	}
	o.driving, o.renewed = true, true
	return o.pwm != o.sent
}

// halt records a stop, and says whether it should go at once.
func (o *orders) halt() bool {
	o.stopDue = o.stopDue || o.driving
	o.driving, o.renewed = false, false
	return o.stopDue
}

// due appends the lines to send now.
func (o *orders) due(out []byte, now time.Duration, s *sensors) []byte {
	repeatStop := !o.driving && now >= o.nextOrder
	if o.stopDue || repeatStop {
		out = append(out, stop...)
		o.stopDue, o.sent, o.nextOrder = false, [2]int{}, now+2*repeatEvery
	}
	general := s.reporting() && !s.ros
	if now >= o.nextSettings {
		period := rosPeriod
		if general {
			period = generalPeriod
		}
		out = fmt.Appendf(out, settings, period.Milliseconds())
		o.nextSettings = now + settingsEvery
	}
	// The ROS firmware writes this setting to flash, so it goes once, when the base is known to be listening.
	chassisDue := o.chassis != 0 && !o.chassisSet
	if chassisDue && s.reporting() {
		out = fmt.Appendf(out, `{"T":900,"main":%d,"module":0}`+"\n", o.chassis)
		o.chassisSet = true
	}
	changed, repeatDue := o.pwm != o.sent, now >= o.nextOrder
	if o.renewed && (changed || repeatDue) {
		out = fmt.Appendf(out, `{"T":11,"L":%d,"R":%d}`+"\n", o.pwm[0], o.pwm[1])
		o.renewed, o.sent, o.nextOrder = false, o.pwm, now+repeatEvery
	}
	if general && now >= o.nextIMU {
		out = append(out, `{"T":126}`+"\n"...)
		o.nextIMU = now + imuPeriod - tick/2 // so that the third tick is never just too early
	}
	return out
}
