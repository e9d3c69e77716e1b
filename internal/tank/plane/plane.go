// Package plane is the geometry of the floor: points, and poses used as frames of reference.
package plane

import (
	"math"

	"tankd/hal"
)

// Degree is one, in radians.
const Degree = math.Pi / 180

// Point is a place or a displacement, in metres.
type Point struct{ X, Y float64 }

// Toward is the displacement of length 1 in a direction.
func Toward(angle float64) Point {
	sin, cos := math.Sincos(angle)
	return Point{cos, sin}
}

// Of is where a pose is.
func Of(p hal.Pose) Point { return Point{float64(p.X), float64(p.Y)} }

// Facing is the pose at p with a heading.
func (p Point) Facing(heading hal.Radians) hal.Pose {
	return hal.Pose{X: hal.Metres(p.X), Y: hal.Metres(p.Y), Heading: heading}
}

// Plus is p + q.
func (p Point) Plus(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Minus is p - q.
func (p Point) Minus(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Times is p scaled.
func (p Point) Times(k float64) Point { return Point{p.X * k, p.Y * k} }

// Dot is the scalar product.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

// Cross is positive if q points to the left of p.
func (p Point) Cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }

// Length is the distance from the origin.
func (p Point) Length() float64 { return math.Sqrt(p.Dot(p)) }

// To is the distance to q.
func (p Point) To(q Point) float64 { return p.Minus(q).Length() }

// Angle is the direction from the origin.
func (p Point) Angle() float64 { return math.Atan2(p.Y, p.X) }

// Turned is p rotated by the angle of a displacement of length 1.
func (p Point) Turned(by Point) Point { return Point{p.X*by.X - p.Y*by.Y, p.X*by.Y + p.Y*by.X} }

// Unturned undoes Turned.
func (p Point) Unturned(by Point) Point { return Point{by.Dot(p), by.Cross(p)} }

// Frame converts between the coordinates of something that has a pose, and those that the pose is given in.
type Frame struct{ origin, axis Point }

// FrameOf is the frame of whatever has this pose.
func FrameOf(p hal.Pose) Frame { return Frame{Of(p), Toward(float64(p.Heading))} }

// Out converts from the frame's own coordinates.
func (f Frame) Out(p Point) Point { return p.Turned(f.axis).Plus(f.origin) }

// In converts to the frame's own coordinates.
func (f Frame) In(p Point) Point { return p.Minus(f.origin).Unturned(f.axis) }

// After is where a move, given from the mover's point of view, leads from a pose.
func After(from, move hal.Pose) hal.Pose {
	return FrameOf(from).Out(Of(move)).Facing(from.Heading + move.Heading)
}

// Between is the move that leads from one pose to another.
func Between(from, to hal.Pose) hal.Pose {
	return FrameOf(from).In(Of(to)).Facing(to.Heading - from.Heading)
}
