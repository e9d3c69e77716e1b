package host

import (
	"math"

	"tankd/internal/match/protocol"
)

// Truth is what really happened to the simulated hulls, in the rounds and in the drives between them.
type Truth struct {
	// Contacts counts the ticks at which two hulls touched.
	Contacts int `json:"contacts"`
	// ClosestMillimetres is no more than the narrowest gap that there was between two hulls.
	ClosestMillimetres float64 `json:"closest_mm"`
}

func (c *remoteBody) outline() protocol.Outline {
	unit := float64(c.ref.scale.Unit)
	return protocol.Outline{Seat: c.name, Pose: *c.last.Truth, Length: c.Length / unit, Width: c.Width / unit}
}

func (ref *referee) measureTruth() {
	closest := math.Inf(1)
	for i, a := range ref.tanks {
		for _, b := range ref.tanks[:i] {
			if a.last.Truth != nil && b.last.Truth != nil {
				closest = min(closest, 1000*float64(ref.scale.Unit)*gap(a.outline(), b.outline()))
			}
		}
	}
	if math.IsInf(closest, 1) {
		return
	}
	if ref.truth == nil {
		ref.truth = &Truth{ClosestMillimetres: closest}
	}
	ref.truth.ClosestMillimetres = min(ref.truth.ClosestMillimetres, closest)
	if closest <= 0 {
		ref.truth.Contacts++
	}
}

// gap is the widest clear strip between two rectangles that runs along a side of one. It is negative if they overlap.
func gap(a, b protocol.Outline) float64 {
	widest := math.Inf(-1)
	axes := [...]float64{a.Pose.Heading, a.Pose.Heading + math.Pi/2, b.Pose.Heading, b.Pose.Heading + math.Pi/2}
	for _, axis := range axes {
		sin, cos := math.Sincos(axis)
		betweenCentres := math.Abs((b.Pose.X-a.Pose.X)*sin + (b.Pose.Y-a.Pose.Y)*cos)
		widest = max(widest, betweenCentres-extent(a, axis)-extent(b, axis))
	}
	return widest
}

// extent is how far a rectangle reaches from its centre along a heading.
func extent(o protocol.Outline, heading float64) float64 {
	sin, cos := math.Sincos(heading - o.Pose.Heading)
	return (o.Length*math.Abs(cos) + o.Width*math.Abs(sin)) / 2
}
