package chips

import (
	"encoding/binary"
	"math"
)

// INA219 is the voltage and current monitor, on a breakout with a 0.1 ohm shunt.
type INA219 struct {
	registers [6]uint16
	pointer   byte
}

// NewINA219 returns a chip that has just been powered.
func NewINA219() *INA219 {
	c := new(INA219)
	c.Reset()
	return c
}

// Reset restores the default configuration and clears the results.
func (c *INA219) Reset() { c.registers = [6]uint16{0x399F} }

// Transfer implements I2C. The pointer never moves by itself, so a longer read repeats the register.
func (c *INA219) Transfer(w, r []byte) {
	if len(w) > 0 {
		c.pointer = w[0] % byte(len(c.registers))
	}
	if len(w) == 3 && (c.pointer == 0 || c.pointer == 5) {
		c.registers[c.pointer] = binary.BigEndian.Uint16(w[1:])
		if c.registers[0]&0x8000 != 0 {
			c.Reset()
		}
	}
	for i := range r {
		r[i] = byte(c.registers[c.pointer] >> (8 * (1 - i%2)))
	}
}

// Feel converts the pack's voltage and the load's current, if the chip is set to do so continuously.
func (c *INA219) Feel(volts, amps float64) {
	config := c.registers[0]
	if config&7 != 7 {
		return
	}
	shuntRange, busRange := 0.04*float64(int(1)<<(config>>11&3)), 16*float64(1+config>>13&1)
	shunt := amps * 0.1
	c.registers[1] = uint16(int16(math.Round(max(-shuntRange, min(shunt, shuntRange)) / 10e-6)))
	const ready = 2
	c.registers[2] = uint16(math.Round(max(0, min(volts-shunt, busRange))/4e-3))<<3 | ready
}
