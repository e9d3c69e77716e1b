package pi

import (
	"periph.io/x/conn/v3/physic"

	"tankd/hal/internal/line"
	"tankd/hal/internal/pca9685"
	"tankd/hal/internal/servo"
)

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
