package rig

import (
	"context"
	"math"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/config"
)

// Here is the simulated person, who does for a tank only what a real one would be asked to.

// Stand has the person put the tank down to begin with, a little off as anyone would. Call it before the loop runs.
func (w *World) Stand(pose hal.Pose) {
	w.Truth.Place(w.byHand(pose))
	w.rig.Place(pose)
}

// Put is Stand for a tank whose loop is running.
func (w *World) Put(ctx context.Context, pose hal.Pose) error {
	err := w.rig.Between(ctx, func() { w.Truth.Place(w.byHand(pose)) })
	w.rig.Place(pose)
	return err
}

func (w *World) byHand(pose hal.Pose) hal.Pose {
	const offBy, askewBy = 0.002, 0.5 * math.Pi / 180
	return hal.Pose{
		X:       pose.X + hal.Metres(offBy*w.hands.NormFloat64()),
		Y:       pose.Y + hal.Metres(offBy*w.hands.NormFloat64()),
		Heading: pose.Heading + hal.Radians(askewBy*w.hands.NormFloat64()),
	}
}

// BatteryChanges is how many times the person has changed the battery. While the loop has a goroutine of its own, ask
// only through [loop.Loop.Between].
func (w *World) BatteryChanges() int { return w.battery.changes }

// batteryWatch tells when a battery has run down, which is just before the guard would stop the tank for it.
type batteryWatch struct {
	meter       hal.Battery
	flat, volts hal.Volts
	inUse       time.Duration
	changes     int
}

func newBatteryWatch(c config.Config, meter hal.Battery) batteryWatch {
	flat := hal.Volts(c.Battery.Cutoff)
	if !c.Battery.Enabled {
		// With no monitor, an owner sees the tank flag at about 3.3 V a cell.
		flat = hal.Volts(c.Battery.Nominal) * 3.3 / 3.7
	}
	return batteryWatch{meter: meter, flat: flat, volts: hal.Volts(c.Battery.Nominal)}
}

// ranDown takes one period's reading.
func (b *batteryWatch) ranDown() bool {
	const (
		// These are a little quicker and a little more cautious than the guard.
		sagTime, spare = 4 * time.Second, 0.01
		// A battery that is flat sooner than this has a wrong cutoff, which another would not mend.
		shortestLife = 10 * time.Minute
	)
	supply, _ := b.meter.Supply() // a simulated meter cannot fail
	b.volts += (supply.Voltage - b.volts) * hal.Volts(control.Period.Seconds()/sagTime.Seconds())
	b.inUse += control.Period
	return b.volts < b.flat+spare && b.inUse > shortestLife
}

func (w *World) changeBattery() {
	const charge = 0.6 // as the first one had
	w.Truth.SetCharge(charge)
	w.battery.inUse = 0
	w.battery.changes++
}
