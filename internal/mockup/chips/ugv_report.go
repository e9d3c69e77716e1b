package chips

import (
	"fmt"
	"math"
)

// outlierShare is how many of the ROS firmware's speeds are wild. Users report them, but no one has counted.
const outlierShare = 0.02

func (u *UGV) report() {
	u.reported = u.uptime
	speed := u.speed
	if u.General {
		roll, pitch, yaw := u.attitude()
		u.sending = fmt.Appendf(u.sending, `{"T":1001,"L":%.7g,"R":%.7g,"r":%.7g,"p":%.7g,"y":%.7g,"temp":48.33333,"v":%.7g}`+"\r\n",
			speed[0], speed[1], roll, pitch, yaw, u.volts)
		return
	}
	for i := range speed {
		if u.random.Float64() < outlierShare {
			speed[i] += math.Copysign(0.5+5*u.random.Float64(), u.random.NormFloat64())
		}
	}
	a, g := u.felt.Accel, u.felt.Gyro
	counts := func(value, scale float64) int { return int(math.Round(value * scale)) }
	centimetres := func(side int) int { return int(100 * (u.felt.Travel[side] - u.origin.Travel[side])) }
	u.sending = fmt.Appendf(u.sending,
		`{"T":1001,"L":%.7g,"R":%.7g,"ax":%d,"ay":%d,"az":%d,"gx":%d,"gy":%d,"gz":%d,"mx":16,"my":-75,"mz":549,"odl":%d,"odr":%d,"v":%d}`+"\r\n",
		speed[0], speed[1], counts(a[0], 8192), counts(a[1], 8192), counts(a[2], 8192),
		counts(g[0], 16.4), counts(g[1], 16.4), counts(g[2], 16.4), centimetres(0), centimetres(1), counts(u.volts, 100))
}

func (u *UGV) reportIMU() {
	roll, pitch, yaw := u.attitude()
	a, g := u.felt.Accel, u.felt.Gyro
	u.sending = fmt.Appendf(u.sending,
		`{"T":1002,"r":%.7g,"p":%.7g,"y":%.7g,"ax":%.7g,"ay":%.7g,"az":%.7g,"gx":%.7g,"gy":%.7g,"gz":%.7g,"mx":16,"my":-75,"mz":54,"temp":48.33333}`+"\r\n",
		roll, pitch, yaw, 1000*a[0], 1000*a[1], 1000*a[2], g[0], g[1], g[2])
}

func (u *UGV) attitude() (roll, pitch, yaw float64) {
	const degrees = 180 / math.Pi
	a := u.felt.Accel
	return degrees * math.Atan2(a[1], a[2]), degrees * math.Atan2(-a[0], math.Hypot(a[1], a[2])),
		math.Remainder(u.felt.Yaw-u.origin.Yaw, 360)
}
