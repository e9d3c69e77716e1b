// Package hal is all that tankd knows about a tank's hardware: a few small interfaces, in SI units, with x forward,
// y left and angles anticlockwise (ROS REP 103).
//
// The control loop calls these methods 100 times a second and cannot wait, so none of them may block on a bus or a
// port. A sensor answers with its newest sample and the time at which that was taken; the age of a sample is how a
// dead sensor shows. An error says why the newest attempt failed, and comes with the last good sample.
package hal

import "time"

// Tank is the set of devices on one tank. Clock, Tracks and Gyro are required; the others are nil where not fitted.
type Tank struct {
	Clock      Clock
	Tracks     Tracks
	Gyro       Gyro
	Encoders   Encoders
	Battery    Battery
	Lidar      Lidar
	Turret     Turret
	Trigger    Trigger
	StopButton Button
	Heartbeat  Heartbeat

	Accelerometer Accelerometer
}

// Clock is the monotonic time base of a tank's samples.
type Clock interface {
	// Now is the time since some fixed moment.
	Now() time.Duration
}

// Tracks drives the left and right track together.
type Tracks interface {
	// Drive sets the power of both tracks, enabling the bridge if need be. An error means that the motors may still
	// have an earlier duty.
	Drive(left, right Duty) error
	// Halt removes power and disables the bridge. It may be called at any time, and repeatedly.
	Halt() error
}

// Gyro senses how the hull turns about the vertical.
type Gyro interface {
	Rotation() (Rotation, error)
}

// Rotation is a gyro's sample. It is raw: the gyro's bias and scale error are still in it.
type Rotation struct {
	At   time.Duration
	Rate RadiansPerSecond
	// Turned is the integral of Rate up to At, so a reader that skips samples loses no angle.
	Turned Radians
	// Tilt is how far the hull leans from upright, 0 to π. It is 0 without an accelerometer.
	Tilt Radians
}

// Accelerometer senses what pushes the hull: the tracks, a collision, and the floor that holds it up against gravity.
type Accelerometer interface {
	Acceleration() (Acceleration, error)
}

// Acceleration is an accelerometer's sample. Z points up through the hull, and reads +9.8 at rest on a level floor.
// X and Y lie in the plane of the tracks, Y a right angle anticlockwise from X. An owner may glue the chip on facing
// any way, so X need not point ahead.
type Acceleration struct {
	At      time.Duration
	X, Y, Z MetresPerSecondSquared
	// GainedX and GainedY are the integrals of X and Y up to At, so a reader that skips samples misses no jolt.
	GainedX, GainedY MetresPerSecond
}

// Encoders senses how far each track has run.
type Encoders interface {
	Travel() (Travel, error)
}

// Travel is a sample of both encoders.
type Travel struct {
	At          time.Duration
	Left, Right Counts
}

// Battery senses the motors' supply.
type Battery interface {
	Supply() (Supply, error)
}

// Supply is a sample of the battery, under whatever load it has.
type Supply struct {
	At      time.Duration
	Voltage Volts
}

// Lidar senses the distance to whatever is round the tank, in one level plane.
type Lidar interface {
	Scan() (Scan, error)
}

// Scan is one whole turn of a lidar. It has no beams before the first.
type Scan struct {
	// At is the time of the last beam.
	At time.Duration
	// Beams are in the order in which they were taken. Nobody changes them, so a reader may keep them.
	Beams []Beam
}

// Beam is one measurement. Each has its own time, since the tank moves during a scan.
type Beam struct {
	At time.Duration
	// Angle is from the lidar's own front.
	Angle Radians
	// Range is 0 where nothing came back.
	Range Metres
}

// Turret points the gun.
type Turret interface {
	// Aim turns the gun to an angle from the hull's front, or as near to it as the turret's travel allows.
	Aim(Radians) error
	// Halt removes the turret's power. It may be called at any time, and repeatedly.
	Halt() error
}

// Trigger is the line that fires the gun.
type Trigger interface {
	// Set pulls or releases the trigger. The caller times the pulse.
	Set(pulled bool) error
}

// Button is a switch that a person can press.
type Button interface {
	Pressed() (bool, error)
}

// Heartbeat is a sign of life for a hardware timer that cuts the motors when the signs stop.
type Heartbeat interface {
	Beat() error
}
