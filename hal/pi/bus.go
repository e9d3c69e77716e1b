package pi

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"periph.io/x/conn/v3/i2c"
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
	outputs, sensors []poller
	wake, quit, done chan struct{}
}

func openBus(host Host, number int) (*bus, error) {
	opened, err := host.OpenI2C(number)
	if err != nil {
		return nil, explain(err, "i2c", "on a Raspberry Pi, add `dtparam=i2c_arm=on` to config.txt and `i2c-dev` to /etc/modules, then reboot")
	}
	return &bus{BusCloser: opened, wake: make(chan struct{}, 1), quit: make(chan struct{})}, nil
}

// Tx repeats a transfer that fails quickly. A slow failure means a stuck bus, where each try costs a second.
func (b *bus) Tx(address uint16, w, r []byte) (err error) {
	start := time.Now()
	for range attempts {
		if err = b.BusCloser.Tx(address, w, r); err == nil || time.Since(start) > pollPeriod {
			break
		}
	}
	return err
}

// unanswered adds the remedy to a chip's failure to start.
func unanswered(err error, busNumber int) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w; check its power, SDA (header pin 3) and SCL (pin 5), and its address with `i2cdetect -y %d`", err, busNumber)
}

// start polls once before it returns, since the first chips have waited while the later ones were set up.
func (b *bus) start() {
	all := slices.Concat(b.outputs, b.sensors)
	poll(all)
	b.done = make(chan struct{})
	go b.serve(all)
}

func poll(devices []poller) {
	for _, device := range devices {
		_ = device.Poll()
	}
}

func (b *bus) serve(all []poller) {
	defer close(b.done)
	ticker := time.NewTicker(pollPeriod)
	defer ticker.Stop()
	for {
		select {
		case <-b.quit:
			return
		case <-b.wake:
			poll(b.outputs)
		case <-ticker.C:
			poll(all)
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

// Close ends the goroutine and writes the outputs one last time.
func (b *bus) Close() error {
	close(b.quit)
	if b.done != nil {
		<-b.done
	}
	var err error
	for _, output := range b.outputs {
		err = errors.Join(err, output.Poll())
	}
	return errors.Join(err, b.BusCloser.Close())
}
