// Package syspwm drives a Raspberry Pi's hardware PWM through /sys/class/pwm. periph has no driver for it, and its own
// PWM needs root and does not work on a Pi 5.
package syspwm

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"time"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/physic"

	"tankd/hal/internal/pins"
)

const (
	class = "sys/class/pwm"
	// udevTimeout is how long the files of a newly exported channel may stay closed to all but root.
	udevTimeout = 3 * time.Second
)

// ErrNoChip means that no PWM chip serves the header.
var ErrNoChip = errors.New("no PWM chip for the header in /" + class)

// Tree is the file system, from its root.
type Tree struct {
	fs.FS
	OpenWrite func(name string) (io.WriteCloser, error)
}

// Chip is the PWM controller that serves the header.
type Chip struct {
	Dir      string
	tree     Tree
	channels map[int]int // by GPIO number
}

// Find picks the chip by its hardware address, since the chips' numbers change between kernels and a Pi 5 has a
// look-alike for its fan.
func Find(tree Tree) (*Chip, error) {
	entries, _ := fs.ReadDir(tree.FS, class) // without the overlay the folder may be missing too
	for _, entry := range entries {
		dir := path.Join(class, entry.Name())
		device, _ := fs.ReadLink(tree.FS, dir+"/device")
		switch {
		case strings.HasSuffix(device, "20c000.pwm"):
			return &Chip{dir, tree, map[int]int{12: 0, 13: 1, 18: 0, 19: 1}}, nil
		case strings.HasSuffix(device, "1f00098000.pwm"):
			return &Chip{dir, tree, map[int]int{12: 0, 13: 1, 18: 2, 19: 3}}, nil
		}
	}
	return nil, ErrNoChip
}

// Pin is one channel, as a gpio.PinOut of fixed frequency. It is not safe for concurrent use.
type Pin struct {
	pins.Label
	frequency physic.Frequency
	duty      io.WriteCloser
	written   time.Duration // negative while unknown
	text      []byte
}

// Open takes the channel of a GPIO, fresh or left running, and leaves it enabled at duty 0.
func (c *Chip) Open(number int, frequency physic.Frequency) (*Pin, error) {
	channel, ok := c.channels[number]
	if !ok {
		return nil, fmt.Errorf("GPIO%d has no hardware PWM", number)
	}
	dir := fmt.Sprintf("%s/pwm%d/", c.Dir, channel)
	if _, err := fs.Stat(c.tree.FS, path.Clean(dir)); err != nil {
		if err := c.write(c.Dir+"/export", strconv.Itoa(channel)); err != nil {
			return nil, err
		}
	}
	duty, err := c.open(dir + "duty_cycle")
	if err != nil {
		return nil, err
	}
	label := pins.Label{Text: fmt.Sprintf("GPIO%d", number), Index: number}
	p := &Pin{Label: label, frequency: frequency, duty: duty, written: -1}
	// A running channel must be zeroed before its period can shrink. A fresh one refuses this write, having no period.
	_ = p.Halt()
	period := strconv.FormatInt(frequency.Period().Nanoseconds(), 10)
	settings := [][2]string{{"period", period}, {"polarity", "normal"}, {"duty_cycle", "0"}, {"enable", "1"}}
	for _, setting := range settings {
		if err := c.write(dir+setting[0], setting[1]); err != nil {
			return nil, errors.Join(err, duty.Close())
		}
	}
	return p, nil
}

func (c *Chip) open(name string) (io.WriteCloser, error) {
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		file, err := c.tree.OpenWrite(name)
		awaitingUdev := errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist)
		if !awaitingUdev || time.Since(start) > udevTimeout {
			return file, err
		}
	}
}

func (c *Chip) write(name, value string) error {
	file, err := c.open(name)
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, value+"\n")
	return errors.Join(err, file.Close())
}

// PWM sets the duty. The frequency must be 0 or the one that the pin was opened with.
func (p *Pin) PWM(duty gpio.Duty, frequency physic.Frequency) error {
	if !duty.Valid() || (frequency != 0 && frequency != p.frequency) {
		return fmt.Errorf("%s runs at %s and cannot give %s at %s", p, p.frequency, duty, frequency)
	}
	high := p.frequency.Period() * time.Duration(duty) / time.Duration(gpio.DutyMax)
	if high == p.written {
		return nil
	}
	p.text = append(strconv.AppendInt(p.text[:0], high.Nanoseconds(), 10), '\n')
	if _, err := p.duty.Write(p.text); err != nil {
		p.written = -1
		return fmt.Errorf("PWM on %s: %w", p, err)
	}
	p.written = high
	return nil
}

// Out holds the pin at one level.
func (p *Pin) Out(level gpio.Level) error {
	if level {
		return p.PWM(gpio.DutyMax, 0)
	}
	return p.PWM(0, 0)
}

// Halt sets duty 0. The channel stays enabled, because a disabled one's level is not defined.
func (p *Pin) Halt() error { return p.PWM(0, 0) }

// Close halts the pin and closes its file.
func (p *Pin) Close() error { return errors.Join(p.Halt(), p.duty.Close()) }
