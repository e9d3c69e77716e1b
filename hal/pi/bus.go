package pi

import (
	"errors"
	"fmt"
	"time"

	"periph.io/x/conn/v3/i2c"

	"tankd/hal/internal/pca9685"
)

const (
	pollPeriod = 10 * time.Millisecond
	// attempts rides out the odd missed acknowledgement, which is common while motors run. No transfer here does harm
	// by being repeated.
	attempts = 3
)

// poller is a driver whose bus traffic happens in Poll. It keeps the error for its own callers too.
type poller interface{ Poll() error }

// bus is the I²C bus and the one goroutine that uses it, so that nobody else ever waits for a transfer.
type bus struct {
	i2c.BusCloser
	outputs          []*pca9685.Dev
	sensors          []poller
	wake, quit, done chan struct{}
}

func openBus(host Host, number int) (*bus, error) {
	opened, err := host.OpenI2C(number)
	if err != nil {
		return nil, explain(err, "i2c",
			"on a Raspberry Pi, add `dtparam=i2c_arm=on` to config.txt and `i2c-dev` to /etc/modules, then reboot")
	}
	return &bus{BusCloser: opened, wake: make(chan struct{}, 1), quit: make(chan struct{})}, nil
}

// Tx repeats a transfer that fails quickly. A slow failure means a stuck bus, where each try costs a second.
func (b *bus) Tx(address uint16, w, r []byte) (err error) {
	start := time.Now()
	for range attempts {
		err = b.BusCloser.Tx(address, w, r)
		stuck := time.Since(start) > pollPeriod
		if err == nil || stuck {
			break
		}
	}
	return err
}

// explainI2C adds the remedy to a chip's failure to start.
func explainI2C(err error, busNumber int) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w; check its power, SDA (header pin 3) and SCL (pin 5), and its address with `i2cdetect -y %d`",
		err, busNumber)
}

// start polls once before it returns, since the first chips have waited while the later ones were set up.
func (b *bus) start() {
	b.pollOutputs()
	b.pollSensors()
	b.done = make(chan struct{})
	go b.serve()
}

func (b *bus) pollOutputs() {
	for _, output := range b.outputs {
		_ = output.Poll()
	}
}

func (b *bus) pollSensors() {
	for _, sensor := range b.sensors {
		// On a stuck bus each sensor costs a second, for which Close should not wait.
		if b.closing() {
			return
		}
		_ = sensor.Poll()
	}
}

func (b *bus) closing() bool {
	select {
	case <-b.quit:
		return true
	default:
		return false
	}
}

func (b *bus) serve() {
	defer close(b.done)
	ticker := time.NewTicker(pollPeriod)
	defer ticker.Stop()
	for !b.closing() {
		select {
		case <-b.quit:
		case <-b.wake:
			b.pollOutputs()
		case <-ticker.C:
			b.pollOutputs()
			b.pollSensors()
		}
	}
}

// flush has the outputs written now, not at the next poll.
func (b *bus) flush() {
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

// Close ends the goroutine and makes one last try at each chip that may still be on.
func (b *bus) Close() error {
	close(b.quit)
	if b.done != nil {
		<-b.done
	}
	var err error
	for _, output := range b.outputs {
		if output.MayBeOn() {
			err = errors.Join(err, output.Poll())
		}
	}
	return errors.Join(err, b.BusCloser.Close())
}
