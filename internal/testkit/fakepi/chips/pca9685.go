// Package chips models the chips that tankd drives, register by register, from their documented behaviour. The models
// share no code or constants with the drivers, and are as unforgiving as the chips. None is safe for concurrent use.
package chips

import "time"

// I2C is a chip on the bus.
type I2C interface {
	// Transfer writes w and then, after a repeated start, fills r.
	Transfer(w, r []byte)
}

// PCA9685 is the 16-channel PWM chip.
type PCA9685 struct {
	registers [256]byte
	pointer   byte
}

const (
	pcaMode1, pcaMode2, pcaFirst, pcaLast, pcaAll, pcaPrescale = 0x00, 0x01, 0x06, 0x45, 0xFA, 0xFE

	pcaIncrement, pcaSleep, pcaInvert, pcaFull = 0x20, 0x10, 0x10, 0x10
)

// NewPCA9685 returns a chip that has just been powered.
func NewPCA9685() *PCA9685 {
	c := new(PCA9685)
	c.Reset()
	return c
}

// Reset leaves the chip asleep, without auto-increment, and with every channel fully off.
func (c *PCA9685) Reset() {
	*c = PCA9685{}
	c.registers[pcaMode1], c.registers[pcaMode2], c.registers[pcaPrescale] = 0x11, 0x04, 0x1E
	c.store(pcaAll+3, pcaFull)
}

// Transfer implements I2C.
func (c *PCA9685) Transfer(w, r []byte) {
	if len(w) > 0 {
		c.pointer = w[0]
		for _, value := range w[1:] {
			c.store(c.pointer, value)
			c.advance()
		}
	}
	for i := range r {
		r[i] = c.registers[c.pointer]
		c.advance()
	}
}

func (c *PCA9685) advance() {
	switch {
	case c.registers[pcaMode1]&pcaIncrement == 0:
	case c.pointer == pcaLast:
		c.pointer = 0
	default:
		c.pointer++
	}
}

func (c *PCA9685) store(register, value byte) {
	switch {
	case register == pcaPrescale:
		if c.asleep() {
			c.registers[register] = max(value, 3)
		}
	case register >= pcaAll && register < pcaPrescale:
		for channel := range byte(16) {
			c.registers[pcaFirst+4*channel+register-pcaAll] = value
		}
	case register <= pcaLast:
		c.registers[register] = value
	}
}

func (c *PCA9685) asleep() bool { return c.registers[pcaMode1]&pcaSleep != 0 }

// Duty is the share of the time that a channel is high.
func (c *PCA9685) Duty(channel int) float64 {
	if c.asleep() {
		return 0
	}
	r := c.registers[pcaFirst+4*channel:]
	on, off := int(r[1]&0x0F)<<8|int(r[0]), int(r[3]&0x0F)<<8|int(r[2])
	duty := float64((off-on)&4095) / 4096
	if r[3]&pcaFull != 0 {
		duty = 0
	} else if r[1]&pcaFull != 0 {
		duty = 1
	}
	if c.registers[pcaMode2]&pcaInvert != 0 {
		return 1 - duty
	}
	return duty
}

// Period is the time from one pulse to the next, given the oscillator's true frequency.
func (c *PCA9685) Period(oscillatorHz float64) time.Duration {
	return time.Duration(4096 * (float64(c.registers[pcaPrescale]) + 1) / oscillatorHz * float64(time.Second))
}
