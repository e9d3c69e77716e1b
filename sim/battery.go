package sim

import "tankd/hal"

// The pack is made of 18650 lithium-ion cells; its resistance includes the wires and the switch.
const (
	packOhms       = 0.15
	packCoulombs   = 2.6 * 3600
	computerAmps   = 0.3
	startingCharge = 0.6
)

type battery struct {
	nominal hal.Volts
	charge  float64
	volts   hal.Volts
}

func newBattery(nominal hal.Volts) battery {
	b := battery{nominal: nominal, charge: startingCharge}
	b.supply(0)
	return b
}

// supply gives the motors one step of current, which is negative while they brake.
func (b *battery) supply(motorAmps float64) {
	amps := motorAmps + computerAmps
	b.charge = max(0, min(1, b.charge-amps*stepSeconds/packCoulombs))
	b.volts = max(0, b.nominal*hal.Volts(cellVolts(b.charge)/cellVolts(0.5))-hal.Volts(amps*packOhms))
}

// cellVolts is a resting cell's discharge curve: a slope, a plateau, then a knee.
func cellVolts(charge float64) float64 {
	const knee, half = 0.05, 0.5
	switch {
	case charge < knee:
		return 3.0 + 0.4*charge/knee
	case charge < half:
		return 3.4 + 0.3*(charge-knee)/(half-knee)
	default:
		return 3.7 + 0.5*(charge-half)/(1-half)
	}
}

// SetCharge swaps the battery for one charged to a share from 0 to 1. A new tank's is at 0.6.
func (t *Tank) SetCharge(share float64) {
	t.battery.charge = share
	t.battery.supply(0)
}
