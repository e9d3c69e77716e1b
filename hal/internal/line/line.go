// Package line holds the devices that are a single GPIO line.
package line

import "periph.io/x/conn/v3/gpio"

// Trigger is a hal.Trigger that holds its pin high while pulled.
type Trigger struct {
	Pin gpio.PinOut
}

// Set implements hal.Trigger.
func (t Trigger) Set(pulled bool) error { return t.Pin.Out(gpio.Level(pulled)) }

// StopButton is a hal.Button that is normally closed to ground, on an input with a pull-up. A broken wire therefore
// reads as a press.
type StopButton struct {
	Pin gpio.PinIn
}

// Pressed implements hal.Button.
func (b StopButton) Pressed() (bool, error) { return bool(b.Pin.Read()), nil }

// Heartbeat is a hal.Heartbeat that changes its pin's level at each beat. Nothing else moves the pin, so the edges
// end when the caller hangs or dies.
type Heartbeat struct {
	Pin   gpio.PinOut
	level gpio.Level
}

// Beat implements hal.Heartbeat.
func (h *Heartbeat) Beat() error {
	h.level = !h.level
	return h.Pin.Out(h.level)
}
