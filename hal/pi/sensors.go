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

func (o *opener) fitGyro(gyro imu) {
	o.board.imu, o.tank.Gyro = gyro, gyro
	if o.d.Gyro.Invert {
		o.tank.Gyro = invertedGyro{gyro}
	}
}

// identifyGyro asks the chip what it is. It writes to no register, since each family gives them other meanings.
func (o *opener) identifyGyro() (family parts.Gyro, model string, err error) {
	identities := make([]byte, len(parts.Gyros))
	for i, family := range parts.Gyros {
		if err := o.bus.Tx(o.d.Gyro.Address, []byte{family.IdentityRegister}, identities[i:i+1]); err != nil {
			return family, "", fmt.Errorf("%s at %#02x: %w", family.Name, o.d.Gyro.Address, err)
		}
		if model, ok := family.Chips[identities[i]]; ok {
			return family, model, nil
		}
	}
	family, model = parts.Gyros[0], fmt.Sprintf("unknown chip with identity %#02x", identities[0])
	o.warn("the gyro is an %s; tankd treats it as an %s", model, family.Name)
	return family, model, nil
}

func (o *opener) openGyro() (string, error) {
	if o.bus == nil {
		return "", errBlocked
	}
	family, model, err := o.identifyGyro()
	if err != nil {
		return "", explainI2C(err, o.d.I2CBus)
	}
	gyro, err := gyroDrivers[family.Name](o.bus, o.tank.Clock, o.d.Gyro)
	if err != nil {
		return "", explainI2C(err, o.d.I2CBus)
	}
	o.bus.sensors = append(o.bus.sensors, gyro)
	o.fitGyro(gyro)
	o.tank.Accelerometer = gyro
	return fmt.Sprintf("%s at %#02x", model, o.d.Gyro.Address), nil
}

func (o *opener) openBattery() (string, error) {
	if o.bus == nil {
		return "", errBlocked
	}
	monitor, err := ina219.New(o.bus, o.tank.Clock, o.d.Battery.Address)
	if err != nil {
		return "", explainI2C(err, o.d.I2CBus)
	}
	o.bus.sensors = append(o.bus.sensors, monitor)
	o.tank.Battery = monitor
	supply, err := monitor.Supply()
	return fmt.Sprintf("INA219 at %#02x, %.2f V", o.d.Battery.Address, supply.Voltage), err
}

func (o *opener) openEncoders() (string, error) {
	if o.header == nil {
		return "", errBlocked
	}
	e := o.d.Encoders
	pair := &quadrature.Pair{Clock: o.tank.Clock}
	for i, counter := range []*quadrature.Counter{&pair.Left, &pair.Right} {
		lines, err := o.header.encoder([2][2]int{e.Left, e.Right}[i], counter)
		if err != nil {
			return "", err
		}
		o.board.closers = append(o.board.closers, lines)
	}
	o.tank.Encoders = encoders{pair, e.Sides}
	return fmt.Sprintf("GPIO%d and %d, GPIO%d and %d", e.Left[0], e.Left[1], e.Right[0], e.Right[1]), nil
}

func (o *opener) openButton() (string, error) {
	pin, err := o.pin(o.d.StopButton, false)
	if err != nil {
		return "", err
	}
	o.tank.StopButton = line.StopButton{Pin: pin}
	return pin.Name(), nil
}
