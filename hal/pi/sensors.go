package pi

import (
	"fmt"

	"tankd/hal"
	"tankd/hal/internal/ina219"
	"tankd/hal/internal/line"
	"tankd/hal/internal/quadrature"
	"tankd/internal/parts"
)

type imu interface {
	hal.Gyro
	Up() [3]float64
}

func (w *wiring) fitGyro(gyro imu) {
	w.board.imu, w.tank.Gyro = gyro, gyro
	if w.d.Gyro.Invert {
		w.tank.Gyro = invertedGyro{gyro}
	}
}

// identifyGyro asks the chip what it is. It writes to no register, since each family gives them other meanings.
func (w *wiring) identifyGyro() (family parts.Gyro, model string, err error) {
	identities := make([]byte, len(parts.Gyros))
	for i, family := range parts.Gyros {
		if err := w.bus.Tx(w.d.Gyro.Address, []byte{family.IdentityRegister}, identities[i:i+1]); err != nil {
			return family, "", fmt.Errorf("%s at %#02x: %w", family.Name, w.d.Gyro.Address, err)
		}
		if model, ok := family.Chips[identities[i]]; ok {
			return family, model, nil
		}
	}
	family, model = parts.Gyros[0], fmt.Sprintf("unknown chip with identity %#02x", identities[0])
	w.warn("the gyro is an %s; tankd treats it as an %s", model, family.Name)
	return family, model, nil
}

func (w *wiring) openGyro() (string, error) {
	if w.bus == nil {
		return "", errBlocked
	}
	family, model, err := w.identifyGyro()
	if err != nil {
		return "", unanswered(err, w.d.I2CBus)
	}
	gyro, err := gyroDrivers[family.Name](w.bus, w.tank.Clock, w.d.Gyro)
	if err != nil {
		return "", unanswered(err, w.d.I2CBus)
	}
	w.bus.sensors = append(w.bus.sensors, gyro)
	w.fitGyro(gyro)
	w.tank.Accelerometer = gyro
	return fmt.Sprintf("%s at %#02x", model, w.d.Gyro.Address), nil
}

func (w *wiring) openBattery() (string, error) {
	if w.bus == nil {
		return "", errBlocked
	}
	monitor, err := ina219.New(w.bus, w.tank.Clock, w.d.Battery.Address)
	if err != nil {
		return "", unanswered(err, w.d.I2CBus)
	}
	w.bus.sensors = append(w.bus.sensors, monitor)
	w.tank.Battery = monitor
	supply, err := monitor.Supply()
	return fmt.Sprintf("INA219 at %#02x, %.2f V", w.d.Battery.Address, supply.Voltage), err
}

func (w *wiring) openEncoders() (string, error) {
	if w.header == nil {
		return "", errBlocked
	}
	e := w.d.Encoders
	pair := &quadrature.Pair{Clock: w.tank.Clock}
	for i, counter := range []*quadrature.Counter{&pair.Left, &pair.Right} {
		lines, err := w.header.encoder([2][2]int{e.Left, e.Right}[i], counter)
		if err != nil {
			return "", err
		}
		w.board.closers = append(w.board.closers, lines)
	}
	w.tank.Encoders = encoders{pair, e.Sides}
	return fmt.Sprintf("GPIO%d and %d, GPIO%d and %d", e.Left[0], e.Left[1], e.Right[0], e.Right[1]), nil
}

func (w *wiring) openButton() (string, error) {
	pin, err := w.pin(w.d.StopButton, false)
	if err != nil {
		return "", err
	}
	w.tank.StopButton = line.StopButton{Pin: pin}
	return pin.Name(), nil
}
