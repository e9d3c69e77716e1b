package chips

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"time"
)

// UGVBuild is what never changes about a Waveshare base.
type UGVBuild struct {
	// General chooses that firmware over the ROS one.
	General bool
	// NoIMUReport makes a general firmware ignore T:126.
	NoIMUReport bool
	// ShortestPeriod is a limit on the rate of reports that T:142 cannot lift.
	ShortestPeriod time.Duration
	// CoarseEncoders are those of chassis 2, which count every 0.38 mm. Chassis 3 counts every 0.15 mm.
	CoarseEncoders bool
	// Arm is a ROS firmware that was last told that it carries a robot arm.
	Arm bool
	// AbsentWiFi is a stored network that is out of reach. Every boot waits for it.
	AbsentWiFi bool
}

// Chassis is what a base's sensors feel.
type Chassis struct {
	Motion
	Travel [2]float64 // m
	Yaw    float64    // degrees
	Volts  float64
}

// UGV is the ESP32 firmware of a Waveshare base. The general one is modelled from its source alone: no capture exists.
type UGV struct {
	UGVBuild
	// FrozenIMU stops the IMU's readings from changing, while the reports go on.
	FrozenIMU bool

	random *rand.Rand
	felt   Chassis
	ugvMemory
}

// ugvMemory is lost in a restart.
type ugvMemory struct {
	uptime            time.Duration // at the last pass of the main loop; negative while booting
	sincePass         time.Duration
	received, sending []byte
	bootText          []bootLine // yet to be printed

	heartbeat, interval, fed, reported time.Duration
	feedback, echo                     bool

	closedLoop bool
	loops      [2]speedLoop
	pwm        [2]float64

	origin Chassis
	counts [2]float64
	speed  [2]float64

	imu                Motion
	yaw, volts         float64
	imuNext, voltsNext time.Duration
	late               time.Duration // how much longer than the interval the next report will take
}

const (
	// ugvPass is one pass of the firmware's main loop. Owners' logs give it: every speed is a whole count over 2 ms.
	ugvPass = 2 * time.Millisecond
	// ugvBytesPerPass is what 115200 baud carries.
	ugvBytesPerPass = 23
	// ugvBuffer is the UART's. The firmware waits for room in it, and so reports less often.
	ugvBuffer = 128
)

// NewUGV returns a base that has finished booting.
func NewUGV(build UGVBuild, random *rand.Rand) *UGV {
	u := &UGV{UGVBuild: build, random: random}
	u.Restart()
	u.uptime, u.bootText = 0, nil
	return u
}

// Restart stops the motors, forgets every setting and zeroes the odometers. The base is deaf while it boots.
func (u *UGV) Restart() {
	text := u.boot()
	u.ugvMemory = ugvMemory{
		uptime: text[0].at, bootText: text, origin: u.felt,
		heartbeat: 3 * time.Second, feedback: !u.General, echo: u.General, closedLoop: true,
	}
	if !u.General {
		u.interval = 50 * time.Millisecond
	}
}

// Receive takes bytes from the host.
func (u *UGV) Receive(data []byte) {
	if u.uptime < 0 {
		return
	}
	u.received = append(u.received, data...)
	for {
		line, rest, whole := bytes.Cut(u.received, []byte("\n"))
		if !whole {
			return
		}
		u.obey(line)
		u.received = rest
	}
}

func (u *UGV) obey(line []byte) {
	var order map[string]float64 // unlike a struct, a map keeps to the case of its keys, as the firmware does
	if json.Unmarshal(line, &order) != nil {
		return
	}
	if u.echo {
		u.sending = append(append(u.sending, line...), "\r\n"...)
	}
	both, setting := [2]float64{order["L"], order["R"]}, order["cmd"]
	switch order["T"] {
	case 1:
		u.fed, u.closedLoop = u.uptime, true
		if max(math.Abs(both[0]), math.Abs(both[1])) <= 2 {
			u.loops[0].goal, u.loops[1].goal = both[0], both[1]
		}
	case 11:
		u.fed, u.closedLoop, u.pwm = u.uptime, false, both
	case 126:
		if u.General && !u.NoIMUReport {
			u.reportIMU()
		}
	case 130:
		u.report()
	case 131:
		u.feedback = setting != 0
	case 136:
		u.heartbeat = time.Duration(setting) * time.Millisecond
	case 142:
		u.interval = time.Duration(setting) * time.Millisecond
	case 143:
		u.echo = setting != 0
	case 900:
		u.Arm = order["module"] == 1
	}
}

// Step lets some time pass, and returns the bytes that the line has carried to the host meanwhile.
func (u *UGV) Step(felt Chassis, dt time.Duration) (carried []byte) {
	before := u.felt.Travel
	u.felt = felt
	u.sincePass += dt
	for u.sincePass >= ugvPass {
		u.sincePass -= ugvPass
		toGo := u.sincePass.Seconds() / dt.Seconds()
		u.pass([2]float64{
			felt.Travel[0] - toGo*(felt.Travel[0]-before[0]),
			felt.Travel[1] - toGo*(felt.Travel[1]-before[1]),
		})
		n := min(len(u.sending), ugvBytesPerPass)
		carried = append(carried, u.sending[:n]...)
		u.sending = u.sending[n:]
	}
	return carried
}

// pass runs the firmware's main loop once, with the tracks at some travel.
func (u *UGV) pass(travel [2]float64) {
	u.uptime += ugvPass
	u.printBootText()
	if u.uptime < 0 {
		u.origin = u.felt // the encoders start to count at the end of the boot
		return
	}
	u.count(travel)
	u.sampleIMU()
	if u.uptime >= u.voltsNext {
		u.volts, u.voltsNext = u.felt.Volts, u.uptime+10*time.Second
	}
	// The heartbeat does not cut the power. It hands the motors to the speed loop, with a goal of 0.
	if u.uptime-u.fed > u.heartbeat {
		u.closedLoop, u.loops[0].goal, u.loops[1].goal = true, 0, 0
	}
	if u.closedLoop {
		for i := range u.loops {
			u.pwm[i] = u.loops[i].run(u.uptime, u.speed[i])
		}
	}
	due := u.uptime-u.reported >= max(u.interval, u.ShortestPeriod)+u.late
	if u.feedback && due && len(u.sending) < ugvBuffer {
		u.report()
	}
}

// count reads the encoders. A speed is the counts of this pass alone, so it comes in steps of 0.075 or 0.19 m/s.
// The general firmware's pass is at least twice as long, since each reads 41 bytes from its IMU at 100 kHz.
func (u *UGV) count(travel [2]float64) {
	pass := ugvPass
	if u.General {
		pass *= 2
	}
	if u.uptime%pass != 0 {
		return
	}
	for i := range travel {
		counts := math.Round((travel[i] - u.origin.Travel[i]) / u.metresPerCount())
		u.speed[i] = (counts - u.counts[i]) * u.metresPerCount() / pass.Seconds()
		u.counts[i] = counts
	}
}

func (u *UGV) metresPerCount() float64 {
	if u.CoarseEncoders {
		return math.Pi * 0.08 / 660
	}
	return math.Pi * 0.0523 / 1092
}

// sampleIMU follows the general firmware, which reads its IMU at every pass, or the ROS one. That keeps one sample in
// four of the 55 a second that its ICM-20948 makes. The noise is that of owners' logs of a base at rest.
func (u *UGV) sampleIMU() {
	const (
		shortest, longest     = 70 * time.Millisecond, 77 * time.Millisecond
		gyroNoise, accelNoise = 0.18, 0.004 // degrees a second, and g
	)
	if u.FrozenIMU || u.uptime < u.imuNext {
		return
	}
	u.imu, u.yaw = u.felt.Motion, u.felt.Yaw
	if u.General {
		return
	}
	for axis := range 3 {
		u.imu.Gyro[axis] += gyroNoise * u.random.NormFloat64()
		u.imu.Accel[axis] += accelNoise * u.random.NormFloat64()
	}
	gap := shortest + time.Duration(u.random.Int64N(int64(longest-shortest)))
	u.imuNext = max(u.imuNext, u.uptime-ugvPass) + gap
}

// Outputs is what the base gives its two motors.
func (u *UGV) Outputs() (outputs [2]Output) {
	for i, pwm := range u.pwm {
		outputs[i] = Output{Duty: max(-1, min(math.Round(pwm)/255, 1)), Open: u.uptime < 0}
	}
	return outputs
}
