// Package motorhat knows how the Adafruit and Waveshare motor HATs wire their PCA9685 to their TB6612FNG bridges.
// Neither has an enable line, so stopping their motors needs a working I²C bus.
package motorhat

import (
	"fmt"

	"tankd/hal/internal/hbridge"
	"tankd/hal/internal/pca9685"
)

// Adafruit returns terminal M1, M2, M3 or M4 of an Adafruit Motor HAT, whose usual address is 0x60.
func Adafruit(chip *pca9685.Dev, terminal int) (hbridge.Motor, error) {
	return motor(chip, terminal, [][3]int{{8, 10, 9}, {13, 11, 12}, {2, 4, 3}, {7, 5, 6}})
}

// Waveshare returns terminal 1 (MA) or 2 (MB) of a Waveshare Motor Driver HAT, whose usual address is 0x40.
func Waveshare(chip *pca9685.Dev, terminal int) (hbridge.Motor, error) {
	return motor(chip, terminal, [][3]int{{0, 1, 2}, {5, 3, 4}})
}

// motor picks from a table of each terminal's PWM, IN1 and IN2 channels.
func motor(chip *pca9685.Dev, terminal int, table [][3]int) (hbridge.Motor, error) {
	if terminal < 1 || terminal > len(table) {
		return hbridge.Motor{}, fmt.Errorf("this HAT has motor terminals 1 to %d, not %d", len(table), terminal)
	}
	channels := table[terminal-1]
	return hbridge.Motor{PWM: chip.Pin(channels[0]), In1: chip.Pin(channels[1]), In2: chip.Pin(channels[2])}, nil
}
