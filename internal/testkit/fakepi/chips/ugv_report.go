package chips

import (
	"fmt"
	"math"
)

const (
	// outlierShare is how many of the ROS firmware's speeds are wild. Users report them, but no one has counted.
	outlierShare = 0.02
	// lateShare is how many reports miss their pass, and go with the next.
	lateShare = 0.3
)

func (u *UGV) report() {
	u.reported, u.late = u.uptime, 0
	if u.random.Float64() < lateShare {
		u.late = ugvPass
	}
	if u.General {
		u.reportGeneral()
	} else {
		u.reportROS()
	}
}

func (u *UGV) reportGeneral() {
	roll, pitch, yaw := u.attitude()
	u.printf(`{"T":1001,"L":%.7g,"R":%.7g,"r":%.7g,"p":%.7g,"y":%.7g,"temp":48.33333,"v":%.7g}`+"\r\n",
		u.speed[0], u.speed[1], roll, pitch, yaw, u.volts)
}

func (u *UGV) reportROS() {
	speed := u.speed
	for i := range speed {
		if u.random.Float64() < outlierShare {
			speed[i] += math.Copysign(0.5+5*u.random.Float64(), u.random.NormFloat64())
		}
	}
	u.printf(`{"T":1001,"L":%.7g,"R":%.7g,`, speed[0], speed[1])
	if u.Arm {
		u.printf(`"ax":310.1553,"ay":0,"az":236.8167,`) // where the arm's hand is, in millimetres
	} else {
		u.printf(`"ax":%d,"ay":%d,"az":%d,`, raw(u.imu.Accel, 8192)...)
	}
	u.printf(`"gx":%d,"gy":%d,"gz":%d,"mx":16,"my":-75,"mz":549,`, raw(u.imu.Gyro, 16.4)...)
	// The conversions truncate toward zero, as the firmware's do.
	centimetres := func(side int) int { return int(100 * u.counts[side] * u.metresPerCount()) }
	u.printf(`"odl":%d,"odr":%d,"v":%d`, centimetres(0), centimetres(1), int(100*u.volts))
	if u.Arm {
		u.printf(`,"ab":0,"as":0,"ae":1.570796,"at":3.141593,"torB":0,"torS":0,"torE":0,"torH":0`)
	}
	u.printf("}\r\n")
}

// raw is a reading in the IMU's 16-bit counts, ready to print.
func raw(reading [3]float64, countsPerUnit float64) (counts []any) {
	for _, value := range reading {
		counts = append(counts, int(max(math.MinInt16, min(math.Round(value*countsPerUnit), math.MaxInt16))))
	}
	return counts
}

func (u *UGV) printf(format string, values ...any) {
	u.sending = fmt.Appendf(u.sending, format, values...)
}

func (u *UGV) reportIMU() {
	roll, pitch, yaw := u.attitude()
	a, g := u.imu.Accel, u.imu.Gyro
	u.printf(`{"T":1002,"r":%.7g,"p":%.7g,"y":%.7g,"ax":%.7g,"ay":%.7g,"az":%.7g,`+
		`"gx":%.7g,"gy":%.7g,"gz":%.7g,"mx":16,"my":-75,"mz":54,"temp":48.33333}`+"\r\n",
		roll, pitch, yaw, 1000*a[0], 1000*a[1], 1000*a[2], g[0], g[1], g[2])
}

func (u *UGV) attitude() (roll, pitch, yaw float64) {
	const degrees = 180 / math.Pi
	a := u.imu.Accel
	return degrees * math.Atan2(a[1], a[2]), degrees * math.Atan2(-a[0], math.Hypot(a[1], a[2])),
		math.Remainder(u.yaw-u.origin.Yaw, 360)
}
