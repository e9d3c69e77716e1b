package arena

import (
	"math"

	"tankd/arena/rules"
	"tankd/internal/seat"
)

// sector is the area that a radar swept in one turn, clockwise from one edge to the other.
type sector struct {
	x, y     float64
	from, to direction
}

// scan sweeps the tank's radar, if anything of it moved or its bot asked.
func (g *game) scan(t *tank) {
	t.scanned = !t.dead && (t.Orders.Scan || t.stance() != t.before)
	t.Orders.Scan = false
	if !t.scanned {
		return
	}
	beam := sector{t.X, t.Y, t.beam, t.beam}
	if t.RadarHeading != t.beam.heading {
		if t.RadarHeading == t.hull.heading {
			t.beam = t.hull
		} else {
			t.beam = towards(t.RadarHeading)
		}
		if t.sweep() > 0 {
			beam.to = t.beam
		} else {
			beam.from = t.beam
		}
	}
	for _, other := range g.living {
		if other != t && !other.dead && beam.meets(&other.box) {
			t.sight(other)
		}
	}
}

// sweep is the signed angle through which the radar went in the last turn.
func (t *tank) sweep() float64 {
	switch sweep := t.RadarHeading - t.before.radar; {
	case sweep > math.Pi:
		return sweep - 2*math.Pi
	case sweep < -math.Pi:
		return sweep + 2*math.Pi
	default:
		return sweep
	}
}

func (t *tank) sight(other *tank) {
	dx, dy := other.X-t.X, other.Y-t.Y
	e := t.tell(seat.ScannedRobot)
	e.Name, e.X, e.Y = other.name, other.X, other.Y
	e.Bearing, e.Distance = rules.Relative(math.Atan2(dx, dy)-t.Heading), math.Sqrt(square(dx, dy))
	e.Heading, e.Velocity, e.Energy = other.Heading, other.Velocity, other.Energy
}

func (s *sector) meets(b *box) bool {
	// Most boxes lie well to one side of both edges.
	const halfDiagonal = 25.5
	dx, dy := b.left+halfTank-s.x, b.bottom+halfTank-s.y
	if s.from.side(dx, dy) < -halfDiagonal || s.to.side(dx, dy) > halfDiagonal {
		return false
	}
	if edge := ray(s.x, s.y, s.from, rules.RadarRange); edge.touches(b) {
		return true
	}
	if s.from.heading == s.to.heading {
		return false
	}
	if edge := ray(s.x, s.y, s.to, rules.RadarRange); edge.touches(b) {
		return true
	}
	// Crossing neither edge, the box is met only if its nearest point lies between them. The last test rules out
	// the way straight behind, which passes the others when the edges differ by no more than rounding.
	dx, dy = max(b.left, min(s.x, b.right))-s.x, max(b.bottom, min(s.y, b.top))-s.y
	return square(dx, dy) < rules.RadarRange*rules.RadarRange && s.from.side(dx, dy) >= 0 && s.to.side(dx, dy) <= 0 &&
		float64(dx*(s.from.x+s.to.x))+float64(dy*(s.from.y+s.to.y)) >= 0
}
