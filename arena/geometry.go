package arena

import (
	"math"

	"tankd/arena/rules"
)

const halfTank = rules.TankSize / 2

// limit keeps x within ±most.
func limit(x, most float64) float64 {
	if x > most {
		return most
	}
	if x < -most {
		return -most
	}
	return x
}

// direction is a heading with its unit vector, kept because sines are the slowest part of a turn.
type direction struct{ heading, x, y float64 }

func towards(heading float64) direction {
	x, y := math.Sincos(heading)
	return direction{heading, x, y}
}

// side is how far the offset (dx, dy) lies to the right of a line in this direction.
func (d direction) side(dx, dy float64) float64 { return float64(dx*d.y) - float64(dy*d.x) }

// box is the square that a tank is to bullets, radar and other tanks.
type box struct{ left, bottom, right, top float64 }

// boxAt rounds to single precision, as Robocode does. That decides collisions that only just happen.
func boxAt(x, y float64) box {
	left, bottom := float64(float32(x-halfTank)), float64(float32(y-halfTank))
	return box{left, bottom, left + rules.TankSize, bottom + rules.TankSize}
}

// overlaps reports whether two boxes share any interior.
func (b box) overlaps(o box) bool {
	return b.left < o.right && o.left < b.right && b.bottom < o.top && o.bottom < b.top
}

// segment runs from (x0, y0) to (x1, y1).
type segment struct{ x0, y0, x1, y1 float64 }

func ray(x, y float64, d direction, length float64) segment {
	return segment{x, y, x + float64(length*d.x), y + float64(length*d.y)}
}

// touches reports whether any point of the segment is in the box or on its edge.
func (s *segment) touches(b *box) bool {
	if (s.x0 < b.left && s.x1 < b.left) || (s.x0 > b.right && s.x1 > b.right) {
		return false // it is wholly to one side
	}
	if (s.y0 < b.bottom && s.y1 < b.bottom) || (s.y0 > b.top && s.y1 > b.top) {
		return false // it is wholly below or above
	}
	// Within the segment's bounds, it misses only if all four corners lie to one side of it.
	dx, dy := s.x1-s.x0, s.y1-s.y0
	left, right := float64((b.left-s.x0)*dy), float64((b.right-s.x0)*dy)
	bottom, top := float64((b.bottom-s.y0)*dx), float64((b.top-s.y0)*dx)
	return min(left, right) <= max(bottom, top) && max(left, right) >= min(bottom, top)
}

// crosses reports whether two segments meet, ends included. Parallel ones never do.
func (s *segment) crosses(o *segment) bool {
	sx, sy := s.x1-s.x0, s.y1-s.y0
	ox, oy := o.x1-o.x0, o.y1-o.y0
	dx, dy := s.x0-o.x0, s.y0-o.y0
	skew := float64(oy*sx) - float64(ox*sy)
	return skew != 0 &&
		between((float64(ox*dy)-float64(oy*dx))/skew, 0, 1) &&
		between((float64(sx*dy)-float64(sy*dx))/skew, 0, 1)
}

// square is the square of a vector's length.
func square(x, y float64) float64 { return float64(x*x) + float64(y*y) }
