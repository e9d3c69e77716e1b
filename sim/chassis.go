package sim

import (
	"cmp"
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
	// Delay is the time that a duty takes to reach the motors. 0 means 10 ms.
	Delay time.Duration
	// CentreOfMass is how far ahead of its middle the tank balances. It turns about that point.
	CentreOfMass hal.Metres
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

// Figures describes a chassis as its data sheet would.
type Figures struct {
	Length, Width, Spacing, Sprocket hal.Metres
	Kilograms, CountsPerTurn         float64
	// TopSpeed and the dead bands hold at the voltage Battery.
	TopSpeed               hal.MetresPerSecond
	DeadBand, SpinDeadBand hal.Duty
	Battery                hal.Volts
	TimeConstant           time.Duration
	Skid, Slip             float64
	// Mismatch is how much weaker the right motor is than the left.
	// BackwardLoss is how much weaker both are in reverse.
	Mismatch, BackwardLoss float64
	GyroBias               hal.RadiansPerSecond
	GyroScale              float64
	// Sliding is the motors' sliding friction as a share of their stiction. 0 means 0.8.
	Sliding float64
	// Delay and CentreOfMass are as in [Chassis].
	Delay        time.Duration
	CentreOfMass hal.Metres
}

// Typical is a common hobby tank: the default chassis.
func Typical() Figures {
	return Figures{
		Length: 0.23, Width: 0.20, Spacing: 0.15, Sprocket: 0.05, Kilograms: 1.5, CountsPerTurn: 1320,
		TopSpeed: 0.4, DeadBand: 0.12, SpinDeadBand: 0.30, Battery: 7.4, TimeConstant: 120 * time.Millisecond,
		Skid: 1.5, Slip: 0.03, Mismatch: 0.04, BackwardLoss: 0.02, GyroBias: 1.122 * degree, GyroScale: 1.01,
		Sliding: 0.75, Delay: 20 * time.Millisecond, CentreOfMass: -0.005,
	}
}

// Numbered returns the nth chassis. Number 0 is the typical one, and every other is drawn from the whole range of
// hobby tanks. A number always gives the same chassis.
func Numbered(n uint64) Chassis {
	f := Typical()
	if n == 0 {
		return f.Chassis()
	}
	random := rand.New(rand.NewPCG(n, 0xc4a5515))
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	bothTracks := f.Width - f.Spacing
	f.Length = hal.Metres(between(0.18, 0.30))
	f.Spacing = hal.Metres(between(0.12, 0.20))
	f.Width = f.Spacing + bothTracks
	f.Sprocket = hal.Metres(between(0.04, 0.06))
	f.Kilograms = between(0.8, 3)
	f.TopSpeed = hal.MetresPerSecond(between(0.25, 0.7))
	f.TimeConstant = time.Duration(between(0.05, 0.3) * float64(time.Second))
	f.DeadBand = hal.Duty(between(0.08, 0.30))
	f.Skid = between(1.1, 2.5)
	f.Slip = between(0, 0.10)
	f.Mismatch = between(-0.10, 0.10)
	f.BackwardLoss = between(-0.05, 0.05)
	f.GyroBias = hal.RadiansPerSecond(between(-20, 20) * degree)
	f.GyroScale = 1 + between(-0.03, 0.03)
	f.SpinDeadBand = hal.Duty(between(max(0.15, float64(f.DeadBand)+0.05), 0.55))
	f.Sliding = between(0.5, 0.95)
	f.Delay = time.Duration(between(5, 40) * float64(time.Millisecond))
	f.CentreOfMass = hal.Metres(between(-0.015, 0.015))
	return f.Chassis()
}

// Chassis is the tank that has these figures.
func (f Figures) Chassis() Chassis {
	sliding := hal.Volts(cmp.Or(f.Sliding, 0.8))
	deadBand := f.Battery * hal.Volts(f.DeadBand)
	motor := func(weakness float64) Motor {
		kV := float64(f.Battery-sliding*deadBand) / float64(f.TopSpeed) * weakness
		stiction := deadBand * hal.Volts(weakness)
		return Motor{DeadBand: stiction, KS: sliding * stiction, KV: kV, KA: kV * f.TimeConstant.Seconds()}
	}
	track := func(weakness float64) Track {
		return Track{Forward: motor(weakness), Back: motor(weakness * (1 + f.BackwardLoss)), Slip: f.Slip}
	}
	return Chassis{
		Length: f.Length, Width: f.Width, Spacing: f.Spacing, Sprocket: f.Sprocket, CountsPerTurn: f.CountsPerTurn,
		Left: track(1 - f.Mismatch/2), Right: track(1 + f.Mismatch/2),
		Scrub: f.Battery * hal.Volts(f.SpinDeadBand-f.DeadBand),
		Skid:  f.Skid,
		// A 1.5 kg kit has 2.6 ohm motors, and heavier ones have stronger motors.
		WindingOhms:  2.6 * 1.5 / f.Kilograms,
		Battery:      f.Battery,
		GyroBias:     f.GyroBias,
		GyroScale:    f.GyroScale,
		Delay:        f.Delay,
		CentreOfMass: f.CentreOfMass,
	}
}
