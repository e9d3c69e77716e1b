package pi

import (
	"fmt"
	"path"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/physic"

	"tankd/hal/internal/hbridge"
	"tankd/hal/internal/syspwm"
)

func bridgeWires(m Motors) []Wire {
	wires := []Wire{
		{m.Left.PWM, "left motor PWM", true}, {m.Left.In1, "left motor IN1", true}, {m.Left.In2, "left motor IN2", true},
		{m.Right.PWM, "right motor PWM", true}, {m.Right.In1, "right motor IN1", true}, {m.Right.In2, "right motor IN2", true},
	}
	if m.Standby != 0 {
		wires = append(wires, Wire{m.Standby, "motor standby", true})
	}
	return wires
}

func checkBridge(d Description, p *problems) {
	m := d.Motors
	channel := map[int]int{12: 1, 18: 1, 13: 2, 19: 2} // as before the Pi 5; 0 is none
	p.when(channel[m.Left.PWM]+channel[m.Right.PWM] != 1+2,
		"GPIO%d and GPIO%d are not two hardware PWM channels: use 12 or 18 for one motor, and 13 or 19 for the other",
		m.Left.PWM, m.Right.PWM)
}

func (m Motors) frequency() physic.Frequency {
	return physic.Frequency(m.Driver.row().PWMHertz) * physic.Hertz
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

func (s *stopper) bridge() {
	m := s.d.Motors
	if m.Standby != 0 {
		s.lower("motor standby", m.Standby)
	}
	for _, motor := range [2]Motor{m.Left, m.Right} {
		pwm, _, err := openPWM(s.host, m, motor.PWM)
		if err == nil {
			err = pwm.Close()
		}
		s.note(fmt.Sprintf("PWM on GPIO%d", motor.PWM), err)
	}
	for _, number := range [...]int{m.Left.In1, m.Left.In2, m.Right.In1, m.Right.In2} {
		s.lower(fmt.Sprintf("motor input on GPIO%d", number), number)
	}
}
