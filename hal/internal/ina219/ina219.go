// Package ina219 reads an INA219 in the battery's positive lead as a hal.Battery.
//
// Whoever owns the bus calls Poll. Supply returns the newest sample without touching the bus. The chip's calibration
// register is left alone: a load spike can clear it, and the voltages do not depend on it.
package ina219

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"time"

	"periph.io/x/conn/v3/i2c"

	"tankd/hal"
)

const (
	regConfig, regShunt, regBus = 0, 1, 2

	// config averages 32 conversions of each voltage, which smooths the motors' PWM and takes cycle.
	config = 0x3EEF
	cycle  = 35 * time.Millisecond
)

// Dev is one chip. Poll belongs to one goroutine; Supply is safe for concurrent use.
type Dev struct {
	dev   i2c.Dev
	clock hal.Clock
	next  time.Duration
	// The buffers live here so that a transfer allocates nothing.
	out [3]byte
	in  [2]byte

	mu     sync.Mutex
	supply hal.Supply
	err    error
}

// New sets the chip up and takes a first sample.
func New(bus i2c.Bus, clock hal.Clock, address uint16) (*Dev, error) {
	d := &Dev{dev: i2c.Dev{Bus: bus, Addr: address}, clock: clock}
	if err := d.configure(); err != nil {
		return nil, fmt.Errorf("INA219 at %#02x: %w", address, err)
	}
	time.Sleep(cycle)
	return d, d.Poll()
}

// Supply implements hal.Battery.
func (d *Dev) Supply() (hal.Supply, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.supply, d.err
}

// Poll takes a sample, if the chip has had time to make a new one.
func (d *Dev) Poll() error {
	if d.clock.Now() < d.next {
		return nil
	}
	voltage, err := d.voltage()
	d.mu.Lock()
	defer d.mu.Unlock()
	if err != nil {
		d.err = fmt.Errorf("INA219 at %#02x: %w", d.dev.Addr, err)
		return d.err
	}
	d.supply, d.err = hal.Supply{At: d.clock.Now(), Voltage: voltage}, nil
	d.next = d.supply.At + cycle
	return nil
}

// voltage is the pack's: the load's side of the shunt, plus the drop across it.
func (d *Dev) voltage() (hal.Volts, error) {
	var words [3]uint16
	for register := range words {
		var err error
		words[register], err = d.read(byte(register))
		if err != nil {
			return 0, err
		}
	}
	if words[regConfig] != config {
		d.next = d.clock.Now() + cycle
		return 0, errors.Join(errors.New("the chip has reset"), d.configure())
	}
	// The bus register is unsigned, and its low three bits are flags.
	return hal.Volts(words[regBus]>>3)*4e-3 + hal.Volts(int16(words[regShunt]))*10e-6, nil
}

// configure reads its setting back, since the chip has no identity register.
func (d *Dev) configure() error {
	if err := d.dev.Tx(binary.BigEndian.AppendUint16(append(d.out[:0], regConfig), config), nil); err != nil {
		return err
	}
	got, err := d.read(regConfig)
	if err == nil && got != config {
		return errors.New("the configuration does not read back, so this is some other chip")
	}
	return err
}

func (d *Dev) read(register byte) (uint16, error) {
	err := d.dev.Tx(append(d.out[:0], register), d.in[:])
	return binary.BigEndian.Uint16(d.in[:]), err
}
