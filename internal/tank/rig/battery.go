package rig

import (
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/config"
)

// BatteryChanges is how many times the simulated attendant has changed the battery. While the loop has a
// goroutine of its own, ask only through [loop.Loop.Between].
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
