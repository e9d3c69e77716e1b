package daemon

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/rig"
	"tankd/internal/watch/telemetry"
)

// ErrNobodyToAsk says that a real tank needs a person, and there is no way to hear from one.
var ErrNobodyToAsk = errors.New("there is no terminal, dashboard or MQTT through which to arm the tank")

// handling notices a disarmed tank being moved by hand, after which dead reckoning no longer knows where it is.
type handling struct {
	moved atomic.Bool
	// fixed says that a lidar has found the tank at some time.
	fixed atomic.Bool
	// heading is as it was at the time since, and is taken afresh before the gyro's drift can add up.
	heading hal.Radians
	since   time.Duration
	armedAt time.Duration // the last time that it was
}

func (h *handling) watch(s *loop.Step) {
	// A tank coasts for a moment after its power is cut. Nobody lifts one without turning or tilting it this much.
	const coasting, turned, tilted = 1500 * time.Millisecond, 3 * math.Pi / 180, 25 * math.Pi / 180
	now, heading := s.Readings.Now, s.State.Pose.Heading
	if s.Orders.Fix != nil {
		h.fixed.Store(true)
	}
	if s.State.Armed {
		h.armedAt = now
	}
	resting := now-h.armedAt > coasting && s.Orders.Place == nil
	if resting && (math.Abs(float64(heading-h.heading)) > turned || s.Readings.Rotation.Tilt > tilted) {
		h.moved.Store(true)
	}
	if !resting || now-h.since > 5*time.Second {
		h.heading, h.since = heading, now
	}
}

// Arm arms the tank, or says why it cannot be. One that has been moved by hand is taken to be back on its mark,
// unless its lidar knows better.
func (d *Daemon) Arm(ctx context.Context) error {
	if d.Rig.Armed() {
		return nil
	}
	askedFor := d.Rig.Latest().State.Stopped == control.Lost
	if d.handling.moved.Swap(false) && (askedFor || !d.Rig.Located()) {
		d.Console.Sayf("The tank has been moved by hand, and is taken to be on its mark.")
		if err := d.putBack(ctx, askedFor); err != nil {
			return err
		}
	}
	for _, warning := range d.Rig.Warnings {
		d.warn(warning)
	}
	if err := d.Rig.Arm(ctx); err != nil {
		return fmt.Errorf("the tank cannot be armed: %w", err)
	}
	if d.Rig.Surveyed && !askedFor && !d.handling.fixed.Load() {
		// Nobody was asked to put it on its mark, so it may be anywhere.
		d.Rig.Stop(control.Lost)
		return errNotFound
	}
	return nil
}

// putBack takes the tank to be on its mark. If that was asked for, a simulated person makes it so.
func (d *Daemon) putBack(ctx context.Context, askedFor bool) error {
	if askedFor {
		return d.Rig.PutDown(ctx, d.home())
	}
	d.Rig.Place(d.home())
	return nil
}

// AskToArm waits for a person to arm a real tank, at the terminal or over MQTT.
func (d *Daemon) AskToArm(ctx context.Context, request string) error {
	var ways []string
	if d.Enter != nil {
		ways = append(ways, "press Enter")
	}
	if d.telemetry != nil {
		ways = append(ways, "send the command arm")
	}
	if d.page.serving() {
		ways = append(ways, "press Arm on the dashboard")
	}
	if ways == nil {
		return ErrNobodyToAsk
	}
	d.asking.Store(true)
	defer d.asking.Store(false)
	d.request.Store(&request)
	defer d.request.Store(nil)
	d.warn(fmt.Sprintf("%s, stand clear, and %s", request, strings.Join(ways, " or ")))

	look := time.NewTicker(5 * control.Period)
	defer look.Stop()
	for !d.Rig.Armed() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-d.Rig.Ended():
			return loop.ErrEnded
		case <-look.C:
		case <-d.Enter:
			if err := d.Arm(ctx); err != nil {
				d.Console.Sayf("%v", err)
			}
		}
	}
	return nil
}

// attendant puts a lost tank back on its mark in a game.
func (d *Daemon) attendant() rig.Attendant {
	attendant := d.Rig.Attendant(rig.Handling{Cause: control.Lost, Ask: func(ctx context.Context, _ hal.Pose) error {
		d.handling.moved.Store(true)
		if err := d.AskToArm(ctx, putOnMark); err != nil {
			return fmt.Errorf("the tank stopped: %w (%w)", control.Lost, err)
		}
		return nil
	}})
	return rig.AttendantFunc(func(ctx context.Context, mark hal.Pose) error {
		d.publish(telemetry.Notice{
			Text: "the tank may have drifted as far as the margin allows, so it has to be put back on its mark",
		})
		d.asking.Store(true)
		defer d.asking.Store(false)
		return attendant.Put(ctx, mark)
	})
}
