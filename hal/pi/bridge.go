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
		{m.Left.PWM, "left motor PWM", true},
		{m.Left.In1, "left motor IN1", true},
		{m.Left.In2, "left motor IN2", true},
		{m.Right.PWM, "right motor PWM", true},
		{m.Right.In1, "right motor IN1", true},
		{m.Right.In2, "right motor IN2", true},
	}
	if m.Standby != 0 {
		wires = append(wires, Wire{m.Standby, "motor standby", true})
	}
	return wires
}

func checkBridge(d Description, p *problems) {
	m := d.Motors
	// Before the Pi 5, GPIO12 and 18 share one channel, and so do GPIO13 and 19. Other pins have none.
	channel := map[int]int{12: 1, 18: 1, 13: 2, 19: 2}
	left, right := channel[m.Left.PWM], channel[m.Right.PWM]
	p.addIf(left == 0 || right == 0 || left == right,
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
	return fmt.Sprintf("dtoverlay=pwm-2chan,pin=%d,func=%d,pin2=%d,func2=%d",
		first, function[first], second, function[second])
}

func openPWM(host Host, m Motors, number int) (pin *syspwm.Pin, chipName string, err error) {
	chip, err := syspwm.Find(syspwm.Tree{FS: host.FS, OpenWrite: host.OpenWrite})
	if err == nil {
		chipName = path.Base(chip.Dir)
		pin, err = chip.Open(number, m.frequency())
	}
	return pin, chipName, explain(err, "gpio", fmt.Sprintf("add `%s` to config.txt and reboot", m.PWMOverlay()))
}

// openBridge may find the motors running, so it takes the surest way to cut them first. It lowers standby, then sets
// duty 0, then lowers the direction inputs.
func (o *opener) openBridge() (detail string, err error) {
	m := o.d.Motors
	if o.header == nil {
		return "", errBlocked
	}
	var standby gpio.PinOut
	if m.Standby != 0 {
		standby, err = o.pin(m.Standby, true)
		if err != nil {
			return "", err
		}
	}
	var motors [2]hbridge.Motor
	for i, motor := range [2]Motor{m.Left, m.Right} {
		pwm, chip, err := openPWM(o.host, m, motor.PWM)
		if err != nil {
			return "", err
		}
		o.board.closers = append(o.board.closers, pwm)
		motors[i].PWM = pwm
		detail = fmt.Sprintf("%s on %s at %s", m.Driver, chip, m.frequency())
	}
	for i, motor := range [2]Motor{m.Left, m.Right} {
		motors[i].In1, err = o.pin(motor.In1, true)
		if err != nil {
			return "", err
		}
		motors[i].In2, err = o.pin(motor.In2, true)
		if err != nil {
			return "", err
		}
	}
	if !o.header.releasesOutputs() {
		o.warn("this kernel keeps a dead program's pins as they were, " +
			"so killing tankd would leave the motors running; add `dtparam=strict_gpiod` to config.txt and reboot")
	}
	bridge, err := hbridge.New(motors[0], motors[1], standby)
	o.tank.Tracks = tracks{bridge, m.Sides, func() {}}
	o.board.outputs = append(o.board.outputs, bridge)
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
