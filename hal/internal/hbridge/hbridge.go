// Package hbridge drives two motors through a bridge that has two direction inputs and a PWM input for each: the
// TB6612FNG, and the L298N, whose PWM inputs are marked ENA and ENB.
package hbridge

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync"

	"periph.io/x/conn/v3/gpio"

	"tankd/hal"
)

// Motor is the inputs of one half of the bridge. Forward is In1 high and In2 low. PWM keeps the frequency it has.
type Motor struct {
	PWM, In1, In2 gpio.PinOut
}

// Bridge is a hal.Tracks. It blocks only if its pins do, and is safe for concurrent use.
type Bridge struct {
	mu      sync.Mutex
	halves  [2]half
	standby gpio.PinOut
	halted  bool // every write of the last halt succeeded, and nothing has been driven since
}

type half struct {
	Motor
	direction float64 // +1, -1, or 0 while both inputs are low
}

// New returns a halted bridge. standby is the TB6612FNG's STBY, or nil where there is none.
func New(left, right Motor, standby gpio.PinOut) (*Bridge, error) {
	b := &Bridge{halves: [2]half{{Motor: left}, {Motor: right}}, standby: standby}
	return b, b.Halt()
}

// Drive sets both duties, clamped to full power. If that fails, or a duty is not finite, the bridge is halted.
func (b *Bridge) Drive(left, right hal.Duty) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.halted = false
	err := b.drive(float64(left), float64(right))
	if err != nil {
		_ = b.halt() // whatever it meets, the first error is the cause
	}
	return err
}

func (b *Bridge) drive(left, right float64) error {
	if sum := left + right; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return fmt.Errorf("duties %v and %v are not both finite", left, right)
	}
	for i, duty := range [2]float64{left, right} {
		if err := b.halves[i].drive(duty); err != nil {
			return err
		}
	}
	return b.enable(gpio.High)
}

func (h *half) drive(duty float64) error {
	// At duty 0 the direction stays as it is, in which state a TB6612FNG brakes.
	direction := math.Copysign(1, duty)
	if duty != 0 && direction != h.direction {
		// The old duty must not reach the motor in the new direction.
		if err := h.PWM.PWM(0, 0); err != nil {
			return err
		}
		if err := errors.Join(h.In1.Out(duty > 0), h.In2.Out(duty < 0)); err != nil {
			return err
		}
		h.direction = direction
	}
	return h.PWM.PWM(gpio.Duty(math.Round(min(math.Abs(duty), 1)*float64(gpio.DutyMax))), 0)
}

// Halt drops the standby line, then the duties, then the direction inputs. It tries them all, whatever fails.
func (b *Bridge) Halt() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.halt()
}

func (b *Bridge) halt() error {
	left, right := &b.halves[0], &b.halves[1]
	left.direction, right.direction = 0, 0
	// cmp.Or is given the result of every write, so one that fails does not keep the rest from being made.
	err := cmp.Or(
		b.enable(gpio.Low),
		left.PWM.PWM(0, 0), right.PWM.PWM(0, 0),
		left.In1.Out(gpio.Low), left.In2.Out(gpio.Low), right.In1.Out(gpio.Low), right.In2.Out(gpio.Low),
	)
	if err == nil {
		b.halted = true
	}
	return err
}

// MayBeOn reports whether the bridge has been driven since the last Halt that its pins accepted.
func (b *Bridge) MayBeOn() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return !b.halted
}

func (b *Bridge) enable(level gpio.Level) error {
	if b.standby == nil {
		return nil
	}
	return b.standby.Out(level)
}
