// Package waveshare drives the ESP32 base of a Waveshare UGV over its serial port, in the "general" and the "ROS"
// firmware. A Base is a tank's tracks, gyro, accelerometer, encoders and battery at once.
//
// The base is told to brake its motors 300 ms after the last order. An order for power is sent only when Drive is
// called, and never repeated in the background, so a program that hangs or dies stops the tank.
package waveshare

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"time"

	"tankd/hal"
)

// Baud is the speed of a base's port, with 8 data bits, no parity and 1 stop bit.
const Baud = 115200

// closeTime bounds the wait for a port that takes no more bytes.
const closeTime = 500 * time.Millisecond

var (
	errRestarted = errors.New("the base restarted, as it does when its battery sags")
	errFrozen    = errors.New("the base's IMU is frozen")
	errGarbage   = errors.New("the base reports speeds or distances that make no sense")
	errClosed    = errors.New("the base is closed")
)

// Options describe a base.
type Options struct {
	// Redial, if set, opens the port again after it has failed.
	Redial func() (io.ReadWriteCloser, error)
	// Chassis is the firmware's main type, which sets its wheel size and motor directions: 1 RaspRover, 2 UGV Rover,
	// 3 UGV01 or UGV Beast. 0 leaves it as it is.
	Chassis int
	// Up is the direction, in the IMU's x, y and z, that points at the sky: {0, 0, 1} in a base as sold.
	Up [3]float64
}

// Base is a connected base. Its methods never wait for the port, and are safe for concurrent use.
type Base struct {
	options Options
	clock   hal.Clock
	traits  Traits
	wake    chan struct{}
	cancel  context.CancelFunc
	done    chan struct{}

	mu                      sync.Mutex
	sensors                 sensors
	orders                  orders
	firstReport, lastReport time.Duration // when the first and the last report were made
	lines                   int
	booting                 bool // boot text has come
	linkErr                 error
	tripped                 error // set by a restart under power, until the next Halt
}

// Open stops the base, sets it up, and waits until it has reported for long enough to be timed. It takes over the
// port, whose Close must end a Read.
func Open(port io.ReadWriteCloser, clock hal.Clock, o Options) (*Base, error) {
	if o.Up == [3]float64{} {
		return nil, errors.Join(errors.New("the gyro's up axis is not set"), port.Close())
	}
	ctx, cancel := context.WithCancel(context.Background())
	b := &Base{options: o, clock: clock, wake: make(chan struct{}, 1), cancel: cancel, done: make(chan struct{})}
	b.sensors.imu.Up = o.Up
	b.orders.chassis = o.Chassis
	go b.run(ctx, port)
	traits, err := b.await()
	if err != nil {
		_ = b.Close() // the silence is the cause
		return nil, err
	}
	b.traits = traits
	return b, nil
}

// Traits returns what was found when the base was opened.
func (b *Base) Traits() Traits { return b.traits }

// Drive implements hal.Tracks with raw PWM, since the firmware's own speed loop stutters at low speeds. After the
// base has restarted under power, it fails until Halt is called.
func (b *Base) Drive(left, right hal.Duty) error {
	if sum := float64(left + right); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return errors.Join(fmt.Errorf("duties %v and %v are not both finite", left, right), b.Halt())
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tripped != nil {
		return b.tripped
	}
	if b.linkErr != nil {
		return b.linkErr
	}
	changed := b.orders.drive(left, right)
	if changed {
		b.wakeWriter()
	}
	return nil
}

// Halt implements hal.Tracks. The stop is repeated until the next Drive, and sent first to a port that comes back.
func (b *Base) Halt() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tripped = nil
	stopDue := b.orders.halt()
	if stopDue {
		b.wakeWriter()
	}
	return b.linkErr
}

func (b *Base) wakeWriter() {
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

// Rotation implements hal.Gyro. A sample that the base repeats keeps its time.
func (b *Base) Rotation() (hal.Rotation, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.sensors.imu.Rotation, b.imuErr()
}

// Acceleration implements hal.Accelerometer, if the base's Traits have one.
func (b *Base) Acceleration() (hal.Acceleration, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.sensors.imu.Acceleration, b.imuErr()
}

// imuErr names the cause of an old sample, once the reports have repeated it for twice as long as they should.
func (b *Base) imuErr() error {
	imu := &b.sensors.imu
	overdue := imu.reports.last-imu.changes.last > 2*b.traits.IMUPeriod
	if b.linkErr == nil && overdue && imu.noisy() {
		return errFrozen
	}
	return b.linkErr
}

// Up is the direction in which the IMU now senses the sky, in its own axes. It is zero if the firmware does not say.
func (b *Base) Up() [3]float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.sensors.imu.Gravity
}

// Travel implements hal.Encoders, in counts of MetresPerCount.
func (b *Base) Travel() (hal.Travel, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.linkErr == nil && !b.sensors.travelKnown() {
		return b.sensors.travel, errGarbage
	}
	return b.sensors.travel, b.linkErr
}

// Supply implements hal.Battery. The firmware measures the voltage only every 10 s, and repeats it in between.
func (b *Base) Supply() (hal.Supply, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.sensors.supply, b.linkErr
}

// Close stops the base and closes its port.
func (b *Base) Close() error {
	b.cancel()
	var err error
	select {
	case <-b.done:
	case <-time.After(closeTime):
		err = errors.New("the base's port takes no more bytes, so the stop is left to its heartbeat")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err == nil && !errors.Is(b.linkErr, errClosed) {
		err = b.linkErr
	}
	b.linkErr = errClosed
	return err
}
