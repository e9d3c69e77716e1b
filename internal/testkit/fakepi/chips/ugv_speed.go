package chips

import (
	"math"
	"time"
)

// speedLoop is the firmware's PI controller for one track. Nothing but a restart clears its integral.
type speedLoop struct {
	goal             float64 // m/s
	integral, output float64 // PWM
	next             time.Duration
}

// run is called at every pass while the loop is on, and returns the PWM.
func (l *speedLoop) run(now time.Duration, speed float64) float64 {
	const (
		kp, ki = 20, 2000
		// sampleTime is the default of the PID_v2 library. In between, the last output stands.
		sampleTime  = 100 * time.Millisecond
		least, most = 23, 255
	)
	if now >= l.next {
		shortfall := l.goal - speed
		l.integral = max(-most, min(l.integral+ki*sampleTime.Seconds()*shortfall, most))
		l.output = max(-most, min(kp*shortfall+l.integral, most))
		l.next = now + sampleTime
	}
	stopped := l.goal == 0 && speed == 0
	if stopped || math.Abs(l.output) < least {
		return 0
	}
	return l.output
}
