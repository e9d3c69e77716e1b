package hal

// Duty is signed track power, from -1 (full reverse) to +1 (full ahead).
type Duty float64

// Metres is a distance.
type Metres float64

// MetresPerSecond is a speed, positive forward.
type MetresPerSecond float64

// MetresPerSecondSquared is an acceleration.
type MetresPerSecondSquared float64

// Radians is an angle, positive anticlockwise seen from above. It counts whole turns and never wraps.
type Radians float64

// RadiansPerSecond is a rate of turn, positive anticlockwise seen from above.
type RadiansPerSecond float64

// Volts is an electric potential.
type Volts float64

// Counts is an encoder's position. It grows as the track drives forward.
type Counts int64

// Pose is a place on the floor and the way the tank faces there. At heading 0 it faces along X, with Y to its left.
type Pose struct {
	X, Y    Metres
	Heading Radians
}
