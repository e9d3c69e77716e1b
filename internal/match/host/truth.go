package host

import (
	"math"

	"tankd/internal/match/protocol"
)

// Truth is how a match looked from outside the simulators, at every tick of the rounds and of the drives between them.
type Truth struct {
	// Contacts counts the ticks at which two hulls touched.
	Contacts int `json:"contacts"`
	// ClosestMillimetres is no more than the narrowest gap that there was between two hulls.
	ClosestMillimetres float64 `json:"closest_mm"`
}

func (c *chassis) outline() protocol.Outline {
	unit := float64(c.h.scale.Unit)
	return protocol.Outline{Seat: c.name, Pose: *c.last.Truth, Length: c.Length / unit, Width: c.Width / unit}
}

func (h *host) measureTruth() {
	closest := math.Inf(1)
	for i, a := range h.tanks {
		for _, b := range h.tanks[:i] {
			if a.last.Truth != nil && b.last.Truth != nil {
				closest = min(closest, 1000*float64(h.scale.Unit)*gap(a.outline(), b.outline()))
			}
		}
	}
	if math.IsInf(closest, 1) {
		return
	}
	if h.truth == nil {
		h.truth = &Truth{ClosestMillimetres: closest}
	}
	if h.truth.ClosestMillimetres = min(h.truth.ClosestMillimetres, closest); closest <= 0 {
		h.truth.Contacts++
	}
}

// gap is the widest clear strip between two rectangles that runs along a side of one. It is negative if they overlap.
func gap(a, b protocol.Outline) float64 {
	widest := math.Inf(-1)
	for _, axis := range [...]float64{a.Pose.Heading, a.Pose.Heading + math.Pi/2, b.Pose.Heading, b.Pose.Heading + math.Pi/2} {
		sin, cos := math.Sincos(axis)
		widest = max(widest, math.Abs((b.Pose.X-a.Pose.X)*sin+(b.Pose.Y-a.Pose.Y)*cos)-extent(a, axis)-extent(b, axis))
	}
	return widest
}

// extent is how far a rectangle reaches from its centre along a heading.
func extent(o protocol.Outline, heading float64) float64 {
	sin, cos := math.Sincos(heading - o.Pose.Heading)
	return (o.Length*math.Abs(cos) + o.Width*math.Abs(sin)) / 2
}
