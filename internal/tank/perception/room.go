package perception

import (
	"math"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/tank/plane"
)

const (
	// Nothing further from the hull than this is reached, even at 1 m/s, before the next scan and the braking are over.
	horizon = 0.6
	// The tank passes things, and swings its corners past them, by at least this much.
	berth = 0.02
)

// hull is half the tank's length and width, with the berth.
type hull struct {
	along, across float64
	// short is how far from its middle the tank stops before a thing, which leaves it room to turn away.
	short float64
}

func hullOf(s *Setup) hull {
	h := hull{along: float64(s.Length)/2 + berth, across: float64(s.Width)/2 + berth}
	h.short = max(math.Hypot(h.along, h.across), h.along+berth) + berth/2
	return h
}

// near picks out the points that could limit the room, no closer together than is needed, and takes them out of a frame.
func (h *hull) near(points []plane.Point, frame plane.Frame) (near []plane.Point) {
	var last plane.Point
	for _, p := range points {
		if p.Length() < h.short+horizon && p.To(last) > berth/2 {
			near, last = append(near, frame.Out(p)), p
		}
	}
	return near
}

// room is how far a tank at a pose may go each way among some points, and the point that limits each way.
func (h *hull) room(points []plane.Point, at hal.Pose) (room control.Room, by [control.Right + 1]plane.Point) {
	free := [control.Right + 1]float64{control.Ahead: horizon, control.Behind: horizon, control.Left: math.Pi, control.Right: math.Pi}
	frame := plane.FrameOf(at)
	for _, p := range points {
		p = frame.In(p)
		limit := func(way control.Way, to float64) {
			if to < free[way] {
				free[way], by[way], room.Limited = to, p, true
			}
		}
		if math.Abs(p.Y) < h.across && p.X > 0 {
			limit(control.Ahead, p.X-h.short)
		} else if math.Abs(p.Y) < h.across {
			limit(control.Behind, -p.X-h.short)
		}
		if p.Dot(p) < h.along*h.along+h.across*h.across {
			limit(control.Left, h.swing(p))
			limit(control.Right, h.swing(plane.Point{X: p.X, Y: -p.Y}))
		}
	}
	if room.Limited {
		room.Ahead, room.Behind = hal.Metres(free[control.Ahead]), hal.Metres(free[control.Behind])
		room.Left, room.Right = hal.Radians(free[control.Left]), hal.Radians(free[control.Right])
	}
	return room, by
}

// swing is how far the hull can turn left before it meets a point that is within reach of its corners. It is negative
// for a point that is already within the berth and that the turn would take deeper.
func (h *hull) swing(p plane.Point) float64 {
	// At this radius, the hull covers the bearings from front to side, and their mirror images.
	radius := p.Length()
	front, side := math.Acos(min(1, h.along/radius)), math.Asin(min(1, h.across/radius))
	// It looks the same after half a turn, so one corner on each side stands for two.
	toGo := func(deepest, edge float64) float64 {
		return math.Mod(p.Angle()-deepest+2*math.Pi, math.Pi) - (edge - deepest)
	}
	deepest := (front + side) / 2
	return min(toGo(deepest, side), toGo(-deepest, -front))
}
