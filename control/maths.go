package control

import (
	"math"

	"tankd/hal"
)

const (
	degree  = math.Pi / 180
	gravity = 9.80665
)

// sides is one quantity for both tracks. The controller mostly thinks of their mean, which moves the tank ahead, and
// half their difference, which turns it.
type sides struct{ left, right float64 }

func mix(ahead, turn float64) sides { return sides{ahead - turn, ahead + turn} }
func (s sides) ahead() float64      { return (s.left + s.right) / 2 }
func (s sides) turn() float64       { return (s.right - s.left) / 2 }

// spinShare is 0 for speeds that drive straight and ±1 for a spin on the spot: the share of Scrub that applies.
func (s sides) spinShare() float64 {
	if s.left == s.right {
		return 0
	}
	return s.turn() / max(math.Abs(s.left), math.Abs(s.right))
}

// vector is in the plane of the floor.
type vector struct{ x, y float64 }

func (v vector) plus(u vector, times float64) vector { return vector{v.x + u.x*times, v.y + u.y*times} }
func (v vector) dot(u vector) float64                { return v.x*u.x + v.y*u.y }
func (v vector) length() float64                     { return math.Sqrt(v.dot(v)) }
func (v vector) leftward() vector                    { return vector{-v.y, v.x} }

func unitVector(heading hal.Radians) vector {
	sin, cos := math.Sincos(float64(heading))
	return vector{cos, sin}
}

func sign(x float64) float64 {
	if x == 0 {
		return 0
	}
	return math.Copysign(1, x)
}

func clamp(x, limit float64) float64 { return max(-limit, min(x, limit)) }

func finite(values ...float64) bool {
	for _, x := range values {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return false
		}
	}
	return true
}
