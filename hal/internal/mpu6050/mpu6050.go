// Package mpu6050 reads the MPU-6050 and its relatives (MPU-6500, 9250, 9255, ICM-20689 and clones) as a hal.Gyro and
// a hal.Accelerometer.
//
// Whoever owns the bus calls Poll every 10 ms. Rotation returns the newest sample without touching the bus.
package mpu6050

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"periph.io/x/conn/v3/i2c"

	"tankd/hal"
	"tankd/hal/internal/inertial"
)

const (
	regRate, regFilter, regGyroRange, regAccelRange = 0x19, 0x1A, 0x1B, 0x1C
	regSample, regPathReset, regPower, regAxes      = 0x3B, 0x68, 0x6B, 0x6C
	regAccelFilter                                  = 0x1D
	regIdentity                                     = 0x75

	trueMPU6050 = 0x68 // its identity
	filter42Hz  = 3
	range1000   = 0x10
	perCount    = math.Pi / 180 / 32.8 // rad/s, at 1000 degrees a second
	countsPerG  = 8192                 // at 4 g

	resetTime = 100 * time.Millisecond
	// wakeTime lets the gyro's resonators start, which takes about 30 ms. Until then its output is wild.
	wakeTime = 50 * time.Millisecond
	// frozenAfter is how long a sample may repeat. Noise changes some of its 14 bytes every time on a working chip.
	frozenAfter = 40 * time.Millisecond
)

// settings are: awake on the gyro's clock, all axes, a 42 Hz filter, 200 samples a second, 1000 deg/s and 4 g.
var settings = [...][2]byte{
	{regPower, 0x01}, {regAxes, 0}, {regFilter, filter42Hz}, {regRate, 4},
	{regGyroRange, range1000}, {regAccelRange, 0x08},
}

var (
	errReset     = errors.New("the chip has reset, as it does when its supply dips, and is being set up again")
	errFrozen    = errors.New("the samples are frozen, and the chip is being set up again")
	errSaturated = errors.New("the rate of turn is off the scale")
)

// Options say where the chip is.
type Options struct {
	// Address is 0x68, or 0x69 with AD0 high.
	Address uint16
	// Up is the direction, in the chip's x, y and z, that points at the sky: {0, 0, 1} for a board lying face up.
	Up [3]float64
}

// Dev is one chip. Poll belongs to one goroutine; the other methods are safe for concurrent use.
type Dev struct {
	dev      i2c.Dev
	clock    hal.Clock
	identity byte

	// These belong to Poll. The buffers live here so that a transfer allocates nothing.
	fault        error // why the chip needs setting up, until it has given a good sample again
	configured   bool
	awake        time.Duration // when samples can be trusted
	changed      time.Duration
	sample, last [14]byte
	out          [2]byte
	in           [1]byte

	mu      sync.Mutex
	tracker inertial.Tracker
	err     error
}

// New resets the chip, sets it up and takes a first sample, which takes a quarter of a second.
func New(bus i2c.Bus, clock hal.Clock, o Options) (*Dev, error) {
	if o.Up == [3]float64{} {
		return nil, errors.New("the gyro's up axis is not set")
	}
	d := &Dev{dev: i2c.Dev{Bus: bus, Addr: o.Address}, clock: clock, tracker: inertial.Tracker{Up: o.Up}}
	var err error
	d.identity, err = d.read(regIdentity)
	if err != nil {
		return nil, d.named(err)
	}
	if d.identity == 0x00 || d.identity == 0xFF {
		return nil, d.named(fmt.Errorf("its identity reads %#02x, which is a wiring fault", d.identity))
	}
	// A chip may reset before it acknowledges. setUp reads everything back.
	_ = d.write(regPower, 0x80)
	time.Sleep(resetTime)
	_ = d.write(regPathReset, 0x07)
	time.Sleep(resetTime)
	if err := d.setUp(); err != nil {
		return nil, d.named(err)
	}
	time.Sleep(wakeTime)
	return d, d.Poll()
}

// Rotation implements hal.Gyro. Samples go stale while the chip is frozen, silent or being set up again.
func (d *Dev) Rotation() (hal.Rotation, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.tracker.Rotation, d.err
}

// Acceleration implements hal.Accelerometer.
func (d *Dev) Acceleration() (hal.Acceleration, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.tracker.Acceleration, d.err
}

// Up is the direction in which the chip now senses the sky, in its own axes and at no particular length.
func (d *Dev) Up() [3]float64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.tracker.Gravity
}

// Poll takes a sample, or the next step in setting the chip up again. It never sleeps.
func (d *Dev) Poll() error {
	err := d.named(d.poll())
	d.mu.Lock()
	defer d.mu.Unlock()
	d.err = err
	return err
}

func (d *Dev) poll() error {
	if !d.configured {
		if err := d.setUp(); err != nil {
			return err
		}
	}
	if d.clock.Now() < d.awake {
		return d.fault
	}
	if err := d.dev.Tx(append(d.out[:0], regSample), d.sample[:]); err != nil {
		return err
	}
	at := d.clock.Now()
	// Some chips come out of a reset awake and four times as sensitive. The range is read after each sample, so that
	// not one such sample reaches the heading.
	gyroRange, err := d.read(regGyroRange)
	frozen := d.sample == [14]byte{} || (d.sample == d.last && at-d.changed >= frozenAfter)
	switch {
	case err != nil:
		return err
	case gyroRange != range1000:
		d.configured, d.fault = false, errReset
	case frozen:
		d.configured, d.fault = false, errFrozen
	case d.sample != d.last:
		d.last, d.changed, d.fault = d.sample, at, nil
		return d.accept(at)
	}
	return d.fault
}

func (d *Dev) accept(at time.Duration) error {
	var accel, gyro inertial.Vector
	for i := range 3 {
		accel[i] = float64(int16(binary.BigEndian.Uint16(d.sample[2*i:]))) / countsPerG
		gyro[i] = float64(int16(binary.BigEndian.Uint16(d.sample[8+2*i:])))
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for i, counts := range gyro {
		if d.tracker.Up[i] != 0 && math.Abs(counts) >= math.MaxInt16 {
			return errSaturated
		}
	}
	d.tracker.Add(at, hal.RadiansPerSecond(inertial.Along(gyro, d.tracker.Up)*perCount), accel)
	return nil
}

func (d *Dev) setUp() error {
	for _, s := range settings {
		if err := d.write(s[0], s[1]); err != nil {
			return err
		}
		got, err := d.read(s[0])
		if err != nil {
			return err
		}
		if got != s[1] {
			return fmt.Errorf("register %#02x reads %#02x after %#02x was written", s[0], got, s[1])
		}
	}
	// The later chips filter the accelerometer by a register of its own. A clone may lack it, so it is not read back.
	if d.identity != trueMPU6050 {
		if err := d.write(regAccelFilter, filter42Hz); err != nil {
			return err
		}
	}
	d.configured, d.awake = true, d.clock.Now()+wakeTime
	return nil
}

func (d *Dev) write(register, value byte) error {
	return d.dev.Tx(append(d.out[:0], register, value), nil)
}

func (d *Dev) read(register byte) (byte, error) {
	err := d.dev.Tx(append(d.out[:0], register), d.in[:])
	return d.in[0], err
}

func (d *Dev) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("MPU-6050 at %#02x: %w", d.dev.Addr, err)
}
