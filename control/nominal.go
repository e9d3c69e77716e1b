package control

import (
	"math"
	"time"

	"tankd/hal"
)

// Figures is what an owner can say about a tank from a ruler and its data sheet.
type Figures struct {
	// Spacing is the distance between the middles of the tracks.
	// Sprocket is the diameter of the wheel that drives one.
	Spacing, Sprocket hal.Metres
	// CountsPerTurn is the encoders' resolution at the sprocket, or 0 where there are none.
	CountsPerTurn float64
	// Skid is the effective track width over Spacing.
	Skid float64
	// TopSpeed and the dead bands hold at the voltage Battery.
	TopSpeed               hal.MetresPerSecond
	DeadBand, SpinDeadBand hal.Duty
	Battery                hal.Volts
	TimeConstant           time.Duration
}

// Nominal is the model of a tank that has not been calibrated.
func Nominal(f Figures) Model {
	const (
		// Tracks slip by nothing on MuJoCo, and by 3% by the usual estimate.
		grip = 0.985
		// Hobby tanks have 0.5 to 0.95, and 5 to 40 ms. Calibration measures both.
		sliding = 0.72 // sliding friction as a share of stiction
		delay   = 15 * time.Millisecond
	)
	deadBand := hal.Volts(f.DeadBand) * f.Battery
	kV := float64(f.Battery-sliding*deadBand) / (float64(f.TopSpeed) * grip)
	motor := Motor{DeadBand: deadBand, KS: sliding * deadBand, KV: kV, KA: kV * f.TimeConstant.Seconds()}
	track := Track{Forward: motor, Back: motor}
	// A gyro's scale is good to 3%, while motors sold as alike can differ by a factor of two.
	doubt := Doubt{Distance: 0.04, Reverse: 0.02, Turn: 0.017, Motors: 0.4}
	if f.CountsPerTurn > 0 {
		track.PerCount = grip * math.Pi * f.Sprocket / hal.Metres(f.CountsPerTurn)
		// Slip ranges from 0 to 10%, and is the same in both directions.
		doubt.Distance, doubt.Reverse = 0.035, 0
	}
	return Model{
		Left: track, Right: track,
		Scrub:     hal.Volts(f.SpinDeadBand-f.DeadBand) * f.Battery,
		Width:     hal.Metres(f.Skid) * f.Spacing,
		GyroScale: 1,
		Supply:    f.Battery,
		Delay:     delay,
		Doubt:     doubt,
	}
}
