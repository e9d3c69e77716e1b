package pca9685

import (
	"fmt"
	"math"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/physic"

	"tankd/hal/internal/pins"
)

// Pin returns a channel, 0 to 15. Its methods fail while the chip is out of reach, but still record what is wanted.
//
// The chip has one frequency. Given another, the pin's PWM keeps the width of the pulse, which is what a servo reads.
func (d *Dev) Pin(channel int) gpio.PinOut {
	return pin{pins.Label{Text: fmt.Sprintf("PCA9685 at %#02x, channel %d", d.dev.Addr, channel), Index: channel}, d}
}

type pin struct {
	pins.Label
	dev *Dev
}

func (p pin) PWM(duty gpio.Duty, frequency physic.Frequency) error {
	if p.Index < 0 || p.Index >= channels || !duty.Valid() {
		return fmt.Errorf("%s cannot give a duty of %s", p, duty)
	}
	share := float64(duty) / float64(gpio.DutyMax)
	if frequency != 0 {
		share *= float64(frequency.Period()) / float64(p.dev.period)
	}
	return p.dev.set(p.Index, uint16(math.Round(min(share, 1)*steps)))
}

func (p pin) Out(level gpio.Level) error {
	if level {
		return p.PWM(gpio.DutyMax, 0)
	}
	return p.PWM(0, 0)
}

func (p pin) Halt() error { return p.PWM(0, 0) }
