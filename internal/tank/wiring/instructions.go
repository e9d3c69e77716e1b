package wiring

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tankd/hal/pi"
)

// BootFile is where Raspberry Pi OS keeps config.txt.
const BootFile = "/boot/firmware/config.txt"

// The header's serial port has the usual name on a Pi 5 only with firmware from February 2025.
const (
	UsualHeaderPort = "/dev/serial0"
	Pi5HeaderPort   = "/dev/ttyAMA0"
)

// SerialConsoleOff is the command that takes the login prompt off the header's serial port.
const SerialConsoleOff = "sudo raspi-config nonint do_serial_cons 1"

// position is each GPIO's place on the 40-pin header.
var position = [...]int{27, 28, 3, 5, 7, 29, 31, 26, 24, 21, 19, 23, 32, 33, 8, 10, 36, 11, 12, 35, 38, 40, 15, 16, 18, 22, 37, 13}

// What the bridges' boards print beside their inputs.
var markings = map[pi.Driver]map[string]string{
	pi.TB6612: {
		"left motor PWM": "PWMA", "left motor IN1": "AIN1", "left motor IN2": "AIN2",
		"right motor PWM": "PWMB", "right motor IN1": "BIN1", "right motor IN2": "BIN2",
		"motor standby": "STBY, with 10 kOhm to ground",
	},
	pi.L298N: {
		"left motor PWM": "ENA, with its jumper off", "left motor IN1": "IN1", "left motor IN2": "IN2",
		"right motor PWM": "ENB, with its jumper off", "right motor IN1": "IN3", "right motor IN2": "IN4",
	},
}

// Wiring lists the connections of a checked description, a line each.
func Wiring(d pi.Description) []string {
	var lines []string
	add := func(gpio int, to string) {
		lines = append(lines, fmt.Sprintf("GPIO%-2d (pin %2d)  %s", gpio, position[gpio], to))
	}
	for _, wire := range d.Wires() {
		to := wire.Use
		if marking := markings[d.Motors.Driver][to]; marking != "" {
			to += ": " + marking
		} else if wire.GPIO == d.StopButton {
			to += ": normally closed, to ground"
		}
		add(wire.GPIO, to)
	}
	if d.UsesI2C() {
		add(2, "SDA of "+chipList(d))
		add(3, "SCL of the same")
	}
	if d.Lidar.OnHeader() {
		add(15, "the lidar's data wire; its supply goes to 5 V, and its PWM wire to ground")
	} else if d.Lidar.Enabled {
		lines = append(lines, "USB              the lidar's adapter, as "+d.Lidar.Port)
	}
	switch m := d.Motors; {
	case m.Driver == pi.WaveshareUGV && d.HeaderSerialPort() != d.Base.Port:
		return append(lines, "USB              the base, as "+d.Base.Port)
	case m.Driver == pi.WaveshareUGV:
		add(14, "the base's RX, through its 40-pin socket; or use its USB port from any computer")
		add(15, "the base's TX")
		return lines
	case m.Driver.IsHAT():
		lines = append(lines, fmt.Sprintf("HAT terminals    %d to the left motor, %d to the right", m.Left.Terminal, m.Right.Terminal))
	}
	return append(lines,
		"3.3 V  (pin  1)  the supply of every sensor, and a TB6612FNG's VCC; never 5 V",
		"ground (pin  6)  every board, and the battery's negative")
}

func chipList(d pi.Description) string {
	var chips []string
	add := func(fitted bool, name string, address uint16) {
		if fitted {
			chips = append(chips, fmt.Sprintf("%s (%#x)", name, address))
		}
	}
	own := d.Motors.Driver != pi.WaveshareUGV
	add(d.Motors.Driver.IsHAT(), "motor HAT", d.Motors.Address)
	add(own, "MPU-6050", d.Gyro.Address)
	add(own && d.Battery.Enabled, "INA219", d.Battery.Address)
	add(d.Turret.Enabled, "turret's PCA9685", d.Turret.Address)
	return strings.Join(chips, ", ")
}

// BootLines is what config.txt needs for a description, in order: parameters must come before any overlay.
func BootLines(d pi.Description) []string {
	var lines []string
	m := d.Motors
	if d.UsesI2C() {
		lines = append(lines, "dtparam=i2c_arm=on", "dtparam=i2c_arm_baudrate=400000")
	}
	var live, pwm []int
	for _, wire := range d.Wires() {
		if m.Driver.OnGPIO() && (wire.GPIO == m.Left.PWM || wire.GPIO == m.Right.PWM) {
			pwm = append(pwm, wire.GPIO)
		} else if wire.Live {
			live = append(live, wire.GPIO)
		}
	}
	if len(live) > 0 {
		lines = append(lines, "dtparam=strict_gpiod", heldLow(live))
	}
	if m.Driver.OnGPIO() {
		// The PWM pins are low until the overlay takes them. Analogue sound would use the same two channels.
		lines = append(lines, heldLow(pwm), "dtparam=audio=off", m.PWMOverlay())
	}
	if d.HeaderSerialPort() != "" {
		lines = append(lines, "enable_uart=1", "dtoverlay=disable-bt", "[pi5]", "dtoverlay=uart0-pi5", "[all]")
	}
	return lines
}

// SystemSteps is what else to set up on the Pi before it reboots, a sentence each.
func SystemSteps(d pi.Description) []string {
	var steps []string
	if d.UsesI2C() {
		steps = append(steps, "Switch on I2C with `sudo raspi-config nonint do_i2c 0`.")
	}
	if d.HeaderSerialPort() != "" {
		steps = append(steps, "Switch off the serial login console with `"+SerialConsoleOff+"`.")
	}
	if d.HeaderSerialPort() == UsualHeaderPort {
		setting := fmt.Sprintf("%s = %q", HeaderPortKey(d), Pi5HeaderPort)
		steps = append(steps, "On a Pi 5, set "+setting+" in the configuration.")
	}
	return steps
}

// HeaderPortKey is the configuration key that names the header's serial port, for a tank that uses it.
func HeaderPortKey(d pi.Description) string {
	if d.Lidar.OnHeader() {
		return "lidar.port"
	}
	return "base.port"
}

func heldLow(gpios []int) string {
	var numbers []string
	for _, gpio := range slices.Sorted(slices.Values(gpios)) {
		numbers = append(numbers, strconv.Itoa(gpio))
	}
	return "gpio=" + strings.Join(numbers, ",") + "=op,dl"
}
