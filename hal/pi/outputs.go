package pi

import (
	"fmt"
	"path"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/physic"

	"tankd/hal/internal/hbridge"
	"tankd/hal/internal/line"
	"tankd/hal/internal/motorhat"
	"tankd/hal/internal/pca9685"
	"tankd/hal/internal/servo"
	"tankd/hal/internal/syspwm"
)

// frequency is above hearing where the bridge allows it. An L298N switches too slowly for that.
func (m Motors) frequency() physic.Frequency {
	switch {
	case m.Driver == L298N:
		return 2 * physic.KiloHertz
	case m.Driver.IsHAT():
		return 1526 * physic.Hertz // a PCA9685's fastest
	}
	return 20 * physic.KiloHertz
}

// PWMOverlay is the line of config.txt that routes hardware PWM to the pins of a bridge on GPIO.
func (m Motors) PWMOverlay() string {
	first, second := m.Left.PWM, m.Right.PWM
	if first%2 == 1 {
		first, second = second, first
	}
	function := map[int]int{12: 4, 13: 4, 18: 2, 19: 2}
	return fmt.Sprintf("dtoverlay=pwm-2chan,pin=%d,func=%d,pin2=%d,func2=%d", first, function[first], second, function[second])
}

func openPWM(host Host, m Motors, number int) (pin *syspwm.Pin, chipName string, err error) {
	chip, err := syspwm.Find(syspwm.Tree{FS: host.FS, OpenWrite: host.OpenWrite})
	if err == nil {
		chipName = path.Base(chip.Dir)
		pin, err = chip.Open(number, m.frequency())
	}
	return pin, chipName, explain(err, "gpio", fmt.Sprintf("add `%s` to config.txt and reboot", m.PWMOverlay()))
}

// openBridge goes from the surest cut to the least: standby low, then duty 0, then the direction inputs low.
func (w *wiring) openBridge() (detail string, err error) {
	m := w.d.Motors
	if w.header == nil {
		return "", errBlocked
	}
	var standby gpio.PinOut
	if m.Standby != 0 {
		if standby, err = w.pin(m.Standby, true); err != nil {
			return "", err
		}
	}
	var motors [2]hbridge.Motor
	for i, motor := range [2]Motor{m.Left, m.Right} {
		pwm, chip, err := openPWM(w.host, m, motor.PWM)
		if err != nil {
			return "", err
		}
		w.board.closers = append(w.board.closers, pwm)
		motors[i].PWM, detail = pwm, fmt.Sprintf("%s on %s at %s", m.Driver, chip, m.frequency())
	}
	for i, motor := range [2]Motor{m.Left, m.Right} {
		if motors[i].In1, err = w.pin(motor.In1, true); err != nil {
			return "", err
		}
		if motors[i].In2, err = w.pin(motor.In2, true); err != nil {
			return "", err
		}
	}
	if !w.header.releasesOutputs() {
		w.warn("this kernel keeps a dead program's pins as they were, so killing tankd would leave the motors running; " +
			"add `dtparam=strict_gpiod` to config.txt and reboot")
	}
	bridge, err := hbridge.New(motors[0], motors[1], standby)
	w.tank.Tracks = tracks{bridge, m.Sides, func() {}}
	w.board.outputs = append(w.board.outputs, bridge)
	return detail, err
}

func (w *wiring) openPCA9685(o pca9685.Options) (*pca9685.Dev, error) {
	if w.bus == nil {
		return nil, errBlocked
	}
	chip, err := pca9685.New(w.bus, w.tank.Clock, o)
	if err != nil {
		return nil, unanswered(err, w.d.I2CBus)
	}
	w.bus.outputs = append(w.bus.outputs, chip)
	w.board.outputs = append(w.board.outputs, chip)
	return chip, nil
}

func (w *wiring) openHAT() (string, error) {
	m := w.d.Motors
	chip, err := w.openPCA9685(pca9685.Options{Address: m.Address, Frequency: m.frequency()})
	if err != nil {
		return "", err
	}
	terminal := motorhat.Adafruit
	if m.Driver == WaveshareHAT {
		terminal = motorhat.Waveshare
	}
	var motors [2]hbridge.Motor
	for i, motor := range [2]Motor{m.Left, m.Right} {
		if motors[i], err = terminal(chip, motor.Terminal); err != nil {
			return "", err
		}
	}
	bridge, err := hbridge.New(motors[0], motors[1], nil)
	w.tank.Tracks = tracks{bridge, m.Sides, w.bus.flush}
	return fmt.Sprintf("%s at %#02x", m.Driver, m.Address), err
}

func (w *wiring) openTurret() (string, error) {
	t := w.d.Turret
	chip, err := w.openPCA9685(pca9685.Options{
		Address: t.Address, Frequency: servo.Frequency, Oscillator: physic.Frequency(t.OscillatorHz) * physic.Hertz,
	})
	if err != nil {
		return "", err
	}
	pin := chip.Pin(t.Channel)
	w.tank.Turret = turret{servo.Turret{Pin: pin, Travel: t.Travel, Right: t.Right, Left: t.Left}, w.bus.flush}
	return pin.Name(), nil
}

func (w *wiring) openTrigger() (string, error) {
	pin, err := w.pin(w.d.Trigger, true)
	if err != nil {
		return "", err
	}
	w.tank.Trigger = line.Trigger{Pin: pin}
	w.board.outputs = append(w.board.outputs, pin)
	return pin.Name(), nil
}

func (w *wiring) openHeartbeat() (string, error) {
	pin, err := w.pin(w.d.Heartbeat, true)
	if err != nil {
		return "", err
	}
	w.tank.Heartbeat = &line.Heartbeat{Pin: pin}
	return pin.Name(), nil
}
