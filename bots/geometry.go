package bots

import (
	"math"

	"tankd/arena/rules"
)

// Angle is in degrees. A heading is clockwise from north, and a bearing or a turn is positive to the right.
type Angle float64

// Radians returns the angle of r radians.
func Radians(r float64) Angle { return Angle(rules.Degrees(r)) }

// Radians returns the angle in radians, as packages math and rules want it.
func (a Angle) Radians() float64 { return rules.Radians(float64(a)) }

// Sin returns the sine, which for a heading is its eastward part.
func (a Angle) Sin() float64 { return math.Sin(a.Radians()) }

// Cos returns the cosine, which for a heading is its northward part.
func (a Angle) Cos() float64 { return math.Cos(a.Radians()) }

// Abs returns the size of the angle without its sign.
func (a Angle) Abs() Angle { return Angle(math.Abs(float64(a))) }

// Absolute wraps the angle into a heading, from 0 to 360.
func (a Angle) Absolute() Angle {
	a = a.withinTurn()
	if a < 0 {
		return a + 360
	}
	return a
}

// Relative wraps the angle into the shortest turn, from -180 up to 180.
func (a Angle) Relative() Angle {
	a = a.withinTurn()
	switch {
	case a >= 180:
		return a - 360
	case a < -180:
		return a + 360
	}
	return a
}

func (a Angle) withinTurn() Angle {
	if a > -360 && a < 360 {
		return a
	}
	return Angle(math.Mod(float64(a), 360))
}

// Point is a place on the field. X grows to the east and Y to the north.
type Point struct{ X, Y float64 }

// DistanceTo returns the distance to another point.
func (p Point) DistanceTo(q Point) float64 {
	dx, dy := q.X-p.X, q.Y-p.Y
	// The conversions forbid a fused multiply-add, which would round differently on ARM.
	return math.Sqrt(float64(dx*dx) + float64(dy*dy))
}

// HeadingTo returns the heading, from 0 to 360, on which another point lies.
func (p Point) HeadingTo(q Point) Angle { return Radians(math.Atan2(q.X-p.X, q.Y-p.Y)).Absolute() }

// Project returns the point that lies a distance away on a heading.
func (p Point) Project(heading Angle, distance float64) Point {
	east, north := math.Sincos(heading.Radians())
	return Point{p.X + float64(distance*east), p.Y + float64(distance*north)}
}

// Field is the size of the battlefield. A tank's centre stays half of [rules.TankSize] inside it.
type Field struct{ Width, Height float64 }

// Contains reports whether a point is at least a margin from every wall.
func (f Field) Contains(p Point, margin float64) bool {
	return p.X >= margin && p.Y >= margin && p.X <= f.Width-margin && p.Y <= f.Height-margin
}

// Clamp returns the point nearest to p that is at least a margin from every wall.
func (f Field) Clamp(p Point, margin float64) Point {
	return Point{max(margin, min(p.X, f.Width-margin)), max(margin, min(p.Y, f.Height-margin))}
}
