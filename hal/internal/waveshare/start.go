package waveshare

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
)

const (
	// answerTime is longer than a booting base ever stays silent.
	answerTime = 5 * time.Second
	// bootTime is for a base that is heard to boot, as one may when its port is opened. The general firmware takes
	// 5.7 s, and either takes 15 s more if its stored Wi-Fi network is out of reach.
	bootTime = 25 * time.Second
	// settleTime lets the settings take effect before the reports are timed. A real IMU changes several times in it.
	settleTime = 300 * time.Millisecond
)

// bootBanner begins a line that the ESP32's ROM prints at every start.
var bootBanner = []byte("rst:0x")

// isBootText recognises what either firmware prints before its main loop.
func isBootText(line []byte) bool {
	phrases := []string{string(bootBanner), "Initializ", "the servos", "Bus servos", "WiFi init", "UGV started"}
	return slices.ContainsFunc(phrases, func(phrase string) bool { return bytes.Contains(line, []byte(phrase)) })
}

// dotWatcher notices the lone dots that a base prints, with no line end, while it waits for Wi-Fi.
type dotWatcher struct {
	io.Reader
	seen func()
}

func (w dotWatcher) Read(into []byte) (int, error) {
	n, err := w.Reader.Read(into)
	if string(into[:n]) == "." {
		w.seen()
	}
	return n, err
}

// Traits are what was found when a base was opened.
type Traits struct {
	// Firmware is "ROS" or "general".
	Firmware string
	// ReportPeriod is the time between reports, and IMUPeriod that between new samples of the IMU, which is no shorter.
	ReportPeriod, IMUPeriod time.Duration
	// Accelerometer is false where the reports hold no such reading. Arm says that a robot arm has its place.
	Accelerometer, Arm bool
	// QuietIMU is a gyro that showed no noise. It may be frozen, and tankd would not notice if it froze.
	QuietIMU bool
}

// await returns once the base has reported for long enough to be timed.
func (b *Base) await() (Traits, error) {
	start := b.clock.Now()
	for {
		time.Sleep(tick)
		now := b.clock.Now()
		b.mu.Lock()
		s, lines, booting, linkErr, firstReport := b.sensors, b.lines, b.booting, b.linkErr, b.firstReport
		b.mu.Unlock()
		limit := answerTime
		if booting {
			limit = bootTime
		}
		switch {
		case s.timed(now, firstReport):
			return s.traits(), nil
		case now-start < limit: // keep waiting
		case linkErr != nil:
			return Traits{}, linkErr
		case s.reporting():
			return Traits{}, errors.New("the base reports, but with no steady gyro rate or yaw")
		case booting:
			return Traits{}, fmt.Errorf("the base began to boot, but sent no report in %v", limit)
		case lines > 0:
			return Traits{}, fmt.Errorf("%d lines came in %v, but none was a base's report", lines, limit)
		default:
			return Traits{}, fmt.Errorf("nothing came from the base in %v", limit)
		}
	}
}

// timed says whether the periods of the reports and of the IMU are both known.
func (s *sensors) timed(now, firstReport time.Duration) bool {
	quiet := s.imu.reports.last-s.imu.changes.last >= settleTime || s.imu.changes.samples == 0
	reportsTimed := now-firstReport >= settleTime && s.feedback.known() && s.imu.reports.known()
	return reportsTimed && (s.imu.noisy() || quiet)
}

func (s *sensors) traits() Traits {
	t := Traits{
		Firmware:      "general",
		ReportPeriod:  max(s.feedback.median(), s.imu.reports.median(), rosPeriod),
		Accelerometer: s.imu.last.accel != [3]float64{},
		Arm:           s.imu.arm,
		QuietIMU:      s.imu.hasRate && !s.imu.noisy(),
	}
	t.IMUPeriod = max(s.imu.period(), t.ReportPeriod)
	if s.ros {
		t.Firmware = "ROS"
	}
	return t
}
