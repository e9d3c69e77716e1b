package perception

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/tank/plane"
)

// A point that starts outside the footprint stays outside it, for any move that is within the clearance.
func TestClearanceEndsBeforeTheFootprintMeetsAnything(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(r *rapid.T) {
		size := rapid.Float64Range(0.1, 0.4)
		f := footprintOf(&Setup{Length: hal.Metres(size.Draw(r, "length")), Width: hal.Metres(size.Draw(r, "width"))})
		bearing := rapid.Float64Range(-4, 4).Draw(r, "bearing")
		point := plane.UnitVector(bearing).Times(rapid.Float64Range(0.08, 0.4).Draw(r, "range"))
		covered := func(pose hal.Pose, tolerance float64) bool {
			p := plane.FrameOf(pose).ToLocal(point)
			return math.Abs(p.X) < f.halfLength+tolerance && math.Abs(p.Y) < f.halfWidth+tolerance
		}
		startsOutside := !covered(hal.Pose{}, 1e-6)

		room, _ := f.clearance([]plane.Point{point}, hal.Pose{})
		if !room.Limited {
			room = control.Room{Ahead: maxClearance, Behind: maxClearance, Left: math.Pi, Right: math.Pi}
		}
		share := rapid.Float64Range(0, 1).Draw(r, "share")
		for _, limit := range []hal.Pose{
			{X: max(0, room.Ahead)},
			{X: -max(0, room.Behind)},
			{Heading: room.Left},
			{Heading: -room.Right},
		} {
			partWay := hal.Pose{X: limit.X * hal.Metres(share), Heading: limit.Heading * hal.Radians(share)}
			if startsOutside && covered(partWay, -1e-6) {
				r.Fatalf("%+v lets it reach %+v", room, limit)
			}
		}
	})
}
