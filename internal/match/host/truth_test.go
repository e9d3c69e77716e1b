package host

import (
	"math"
	"testing"

	"tankd/internal/match/protocol"
)

func TestGapBetweenHulls(t *testing.T) {
	hull := func(x, y, heading float64) protocol.Outline {
		return protocol.Outline{Pose: protocol.Pose{X: x, Y: y, Heading: heading}, Length: 40, Width: 20}
	}
	for _, c := range []struct {
		other protocol.Outline
		want  float64
	}{
		{hull(0, 50, 0), 10},
		{hull(50, 0, math.Pi), 30},
		{hull(29, 0, math.Pi/2), -1},
		{hull(0, 50, math.Pi/4), 30 - 30/math.Sqrt2}, // a corner first
	} {
		if got := gap(hull(0, 0, 0), c.other); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("to %+v: %g, want %g", c.other.Pose, got, c.want)
		}
	}
}
