package sim

import (
	"math/rand/v2"
	"time"

	"tankd/hal"
)

// Chassis is the physical truth about one tank.
type Chassis struct {
	Length, Width hal.Metres
	// Spacing is the distance between the middles of the tracks.
	Spacing hal.Metres
	// Sprocket is the diameter of the wheel that drives a track.
	Sprocket hal.Metres
	// CountsPerTurn is the encoders' resolution at the sprocket.
	CountsPerTurn float64
	Left, Right   Track
	// Scrub is the extra voltage that a track needs to drag the hull round in a spin.
	Scrub hal.Volts
	// Skid is how many times wider than Spacing the tracks seem to be, judged by how slowly the tank turns.
	Skid float64
	// WindingOhms is the resistance of one motor, which sets how hard it loads the battery.
	WindingOhms float64
	// Battery is the pack's voltage when half full.
	Battery  hal.Volts
	GyroBias hal.RadiansPerSecond
	// GyroScale is what the gyro reads for each radian really turned.
	GyroScale float64
}

// Track is one side of a chassis. Brushes and gears are not symmetrical, so each direction has figures of its own.
type Track struct {
	Forward, Back Motor
	// Slip is the share of the track's travel that does not move the hull.
	Slip float64
}

// Motor is a DC motor under load, seen at the track: volts = KS·sign(speed) + KV·speed + KA·acceleration.
type Motor struct {
	// DeadBand is the voltage that breaks a standing track free. It is above KS, since stiction exceeds friction.
	DeadBand, KS hal.Volts
	KV           float64 // V s/m
	KA           float64 // V s²/m
}

// figures describes a chassis as its data sheet would. Dead bands are duties at the battery's nominal voltage.
type figures struct {
	length, spacing, sprocket hal.Metres
	kilograms                 float64
	topSpeed                  hal.MetresPerSecond
	timeConstant              time.Duration
	deadBand, spinDeadBand    float64
	skid, slip                float64
	mismatch, backwardLoss    float64
	gyroBiasDPS, gyroError    float64
}

// Numbered returns the nth chassis. Number 0 is a typical hobby tank, and every other is drawn from the whole range
// of them. A number always gives the same chassis.
func Numbered(n uint64) Chassis {
	if n == 0 {
		return figures{
			length: 0.23, spacing: 0.15, sprocket: 0.05, kilograms: 1.5,
			topSpeed: 0.4, timeConstant: 120 * time.Millisecond,
			deadBand: 0.12, spinDeadBand: 0.30, skid: 1.5, slip: 0.03,
			mismatch: 0.04, backwardLoss: 0.02, gyroBiasDPS: 1.122, gyroError: 0.01,
		}.chassis()
	}
	random := rand.New(rand.NewPCG(n, 0xc4a5515))
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	f := figures{
		length:       hal.Metres(between(0.18, 0.30)),
		spacing:      hal.Metres(between(0.12, 0.20)),
		sprocket:     hal.Metres(between(0.04, 0.06)),
		kilograms:    between(0.8, 3),
		topSpeed:     hal.MetresPerSecond(between(0.25, 0.7)),
		timeConstant: time.Duration(between(0.05, 0.3) * float64(time.Second)),
		deadBand:     between(0.08, 0.30),
		skid:         between(1.1, 2.5),
		slip:         between(0, 0.10),
		mismatch:     between(-0.10, 0.10),
		backwardLoss: between(-0.05, 0.05),
		gyroBiasDPS:  between(-20, 20),
		gyroError:    between(-0.03, 0.03),
	}
	f.spinDeadBand = between(max(0.15, f.deadBand+0.05), 0.55)
	return f.chassis()
}

func (f figures) chassis() Chassis {
	const (
		twoCells    = 7.4
		trackWidth  = 0.05
		slidingFrac = 0.8 // sliding friction as a share of stiction
	)
	motor := func(weakness float64) Motor {
		kV := twoCells * (1 - slidingFrac*f.deadBand) / float64(f.topSpeed) * weakness
		deadBand := hal.Volts(twoCells * f.deadBand * weakness)
		return Motor{DeadBand: deadBand, KS: slidingFrac * deadBand, KV: kV, KA: kV * f.timeConstant.Seconds()}
	}
	track := func(weakness float64) Track {
		return Track{Forward: motor(weakness), Back: motor(weakness * (1 + f.backwardLoss)), Slip: f.slip}
	}
	return Chassis{
		Length: f.length, Width: f.spacing + trackWidth, Spacing: f.spacing,
		Sprocket: f.sprocket, CountsPerTurn: 1320,
		Left: track(1 - f.mismatch/2), Right: track(1 + f.mismatch/2),
		Scrub: hal.Volts(twoCells * (f.spinDeadBand - f.deadBand)),
		Skid:  f.skid,
		// A 1.5 kg kit has 2.6 ohm motors, and heavier ones have stronger motors.
		WindingOhms: 2.6 * 1.5 / f.kilograms,
		Battery:     twoCells,
		GyroBias:    hal.RadiansPerSecond(f.gyroBiasDPS * degree),
		GyroScale:   1 + f.gyroError,
	}
}
