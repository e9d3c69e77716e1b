// Package calibration is what "tankd calibrate" finds out about a tank, and the file that keeps it.
//
// Read a file with [encoding/json.Unmarshal], and give [Calibration.ModelFor] to [control.New].
package calibration

import (
	"fmt"
	"math"
	"time"

	"tankd/control"
	"tankd/hal"
)

const degree = math.Pi / 180

// Calibration is what was measured of one tank on one floor. Marshalled as JSON, it is the stored file.
type Calibration struct {
	// Made is when, and Floor names where. Simulated is true if the tank was not a real one.
	Made      time.Time
	Floor     string
	Simulated bool

	// Model has no PerCount if the tank had no encoders. To drive with, use [Calibration.ModelFor].
	Model control.Model
	// GyroBias differs at each start, so it is kept only for the record and for a simulated twin.
	GyroBias, GyroNoise hal.RadiansPerSecond
	// Resting is the battery's voltage with the motors off, or 0 if there was no monitor. Sag is how far it falls for
	// each volt that a motor at full duty has to spare over its back EMF.
	Resting hal.Volts
	Sag     float64
}

// HasEncoders reports whether the distance for a count was measured.
func (c Calibration) HasEncoders() bool { return c.Model.Left.PerCount > 0 }

// ModelFor is the model for a tank with the given sensors, doubted more where it has fewer than when it was measured.
func (c Calibration) ModelFor(setup control.Setup) control.Model {
	m := c.Model
	if setup.Encoders && c.HasEncoders() {
		return m
	}
	m.Doubt.Distance, m.Doubt.Reverse = max(m.Doubt.Distance, frictionDoubt), max(m.Doubt.Reverse, frictionDoubt)
	if !setup.Battery || c.Resting == 0 {
		// Speed follows the voltage, which falls by a fifth as a battery empties.
		const charge = 0.05
		m.Doubt.Distance = math.Hypot(m.Doubt.Distance, charge)
	}
	return m
}

// frictionDoubt is the least error in a distance that comes from the motor model: friction differs from place to place.
const frictionDoubt = 0.012

// TopSpeed is the speed straight ahead at full power, which the weaker track sets.
func (c Calibration) TopSpeed() hal.MetresPerSecond {
	of := func(motor control.Motor) float64 { return float64(c.Model.Supply-motor.KS) / motor.KV }
	return hal.MetresPerSecond(min(of(c.Model.Left.Forward), of(c.Model.Right.Forward)))
}

// bound is a figure, under its key in the file, and the range that any tank has it in.
type bound struct {
	key              string
	value, low, high float64
}

// Validate refuses figures that no tank has, whether they were fitted or read from a file.
func (c Calibration) Validate() error {
	m := c.Model
	supply, leftPerCount := float64(m.Supply), float64(m.Left.PerCount)
	bounds := []bound{
		{"supply_v", supply, 1, 60},
		{"resting_v", float64(c.Resting), 0, 2 * supply},
		{"sag", c.Sag, 0, 1},
		{"scrub_v", float64(m.Scrub), 0, supply},
		{"track_width_m", float64(m.Width), 0.02, 8},
		{"delay_s", m.Delay.Seconds(), 0, 0.2},
		{"gyro.scale", m.GyroScale, 0.85, 1.15},
		{"gyro.bias_dps", float64(c.GyroBias) / degree, -30, 30},
		{"gyro.noise_dps", float64(c.GyroNoise) / degree, 0, 5},
		{"doubt.distance", m.Doubt.Distance, 1e-4, 1},
		{"doubt.reverse", m.Doubt.Reverse, 0, 1},
		{"doubt.turn", m.Doubt.Turn, 1e-4, 1},
		{"doubt.motors", m.Doubt.Motors, 1e-4, 1},
		{"left.metres_per_count", leftPerCount, 0, 0.5},
		{"right.metres_per_count", float64(m.Right.PerCount), leftPerCount / 1.25, leftPerCount * 1.25},
	}
	for i, motor := range [...]control.Motor{m.Left.Forward, m.Left.Back, m.Right.Forward, m.Right.Back} {
		name := [...]string{"left.forward", "left.back", "right.forward", "right.back"}[i]
		bounds = append(bounds,
			bound{name + ".ks", float64(motor.KS), 0, 0.75 * supply},
			bound{name + ".dead_band_v", float64(motor.DeadBand), float64(motor.KS), 0.9 * supply},
			bound{name + ".kv", motor.KV, supply / 10, supply / 0.01},
			bound{name + ".ka", motor.KA, 0.005 * motor.KV, 3 * motor.KV})
	}
	for _, b := range bounds {
		if !(b.value >= b.low && b.value <= b.high) {
			return fmt.Errorf("%s is %.4g, while any tank's is from %.4g to %.4g", b.key, b.value, b.low, b.high)
		}
	}
	return nil
}
