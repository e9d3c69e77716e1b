package rules

import "math"

const (
	fullTurn         = 2 * math.Pi
	radiansPerDegree = 0.017453292519943295
)

// Radians converts degrees with the one rounded multiplication that Robocode uses.
func Radians(degrees float64) float64 { return float64(degrees * radiansPerDegree) }

// Degrees converts radians, leaving the same rounding residue as Robocode's readings.
func Degrees(radians float64) float64 { return radians * 180 / math.Pi }

// Absolute wraps radians into a heading from 0 to 2π.
func Absolute(a float64) float64 {
	if a >= 0 && a < fullTurn {
		return a
	}
	return absolute(a)
}

// absolute is apart from Absolute so that the usual case is inlined.
func absolute(a float64) float64 {
	a = remainder(a)
	if a < 0 {
		return a + fullTurn
	}
	return a
}

// Relative wraps radians into a bearing from -π up to π.
func Relative(a float64) float64 {
	a = remainder(a)
	switch {
	case a >= math.Pi:
		return a - fullTurn
	case a < -math.Pi:
		return a + fullTurn
	}
	return a
}

// remainder is math.Mod by a full turn. Its short cuts are exact, and many times faster.
func remainder(a float64) float64 {
	switch {
	case a > -fullTurn && a < fullTurn:
		return a
	case a >= fullTurn && a < 2*fullTurn:
		return a - fullTurn
	}
	return math.Mod(a, fullTurn)
}
