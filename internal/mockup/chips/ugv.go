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
	random *rand.Rand
	felt   Chassis
	ugvMemory
}

// ugvMemory is lost in a restart.
type ugvMemory struct {
	uptime            time.Duration // negative while booting
	received, sending []byte

	heartbeat, interval, fed, reported time.Duration
	feedback, echo                     bool

	closedLoop         bool
	goal, pwm          [2]float64
	origin             Chassis
	speed, speedFrom   [2]float64
	speedAt, voltsNext time.Duration
	volts              float64
}

const (
	ugvBootTime       = 1500 * time.Millisecond
	ugvBytesPerSecond = 11520
	// ugvBuffer is the UART's. The firmware waits for room in it, and so reports less often.
	ugvBuffer = 128
)

// NewUGV returns a base that has finished booting.
func NewUGV(build UGVBuild, random *rand.Rand) *UGV {
	u := &UGV{UGVBuild: build, random: random}
	u.Restart()
	u.uptime, u.sending = 0, nil
	return u
}

// Restart stops the motors, forgets every setting and zeroes the odometers. The base is deaf while it boots.
func (u *UGV) Restart() {
	u.ugvMemory = ugvMemory{
		uptime: -ugvBootTime, heartbeat: 3 * time.Second, feedback: !u.General, echo: u.General,
		origin: u.felt, speedFrom: u.felt.Travel,
		sending: []byte("ets Jul 29 2019 12:21:46\r\n\r\nrst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)\r\n"),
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
		u.fed = u.uptime
		if max(math.Abs(both[0]), math.Abs(both[1])) <= 2 {
			u.closedLoop, u.goal = true, both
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
	}
}

// Step lets some time pass, and returns the bytes that the line has carried to the host meanwhile.
func (u *UGV) Step(felt Chassis, dt time.Duration) []byte {
	u.felt = felt
	if u.uptime += dt; u.uptime >= 0 {
		u.measure()
		if u.uptime-u.fed > u.heartbeat {
			u.closedLoop, u.goal = true, [2]float64{}
		}
		if u.closedLoop {
			u.holdSpeed(dt)
		}
		if u.feedback && u.uptime-u.reported >= max(u.interval, u.ShortestPeriod) && len(u.sending) < ugvBuffer {
			u.report()
		}
	}
	carried := u.sending[:min(len(u.sending), int(dt.Seconds()*ugvBytesPerSecond))]
	u.sending = u.sending[len(carried):]
	return carried
}

func (u *UGV) measure() {
	if elapsed := u.uptime - u.speedAt; elapsed >= 15*time.Millisecond {
		for i, travel := range u.felt.Travel {
			u.speed[i] = (travel - u.speedFrom[i]) / elapsed.Seconds()
		}
		u.speedFrom, u.speedAt = u.felt.Travel, u.uptime
	}
	if u.uptime >= u.voltsNext {
		u.volts, u.voltsNext = u.felt.Volts, u.uptime+10*time.Second
	}
}

// holdSpeed is a plain integrator, which stands in for the firmware's speed loop.
func (u *UGV) holdSpeed(dt time.Duration) {
	for i, goal := range u.goal {
		u.pwm[i] = max(-255, min(u.pwm[i]+2000*(goal-u.speed[i])*dt.Seconds(), 255))
		if goal == 0 {
			u.pwm[i] = 0
		}
	}
}

// Outputs is what the base gives its two motors.
func (u *UGV) Outputs() (outputs [2]Output) {
	for i, pwm := range u.pwm {
		outputs[i] = Output{Duty: max(-1, min(math.Trunc(pwm)/255, 1)), Open: u.uptime < 0}
	}
	return outputs
}
