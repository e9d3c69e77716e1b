package measure

import (
	"math"
	"math/cmplx"
	"testing"

	"pgregory.net/rapid"
)

func TestASlopeIsToldFromAnyOffsetOfTheChip(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		slope := rapid.Float64Range(0, 10*degree).Draw(r, "slope")
		uphill := rapid.Float64Range(-math.Pi, math.Pi).Draw(r, "uphill")
		offset := complex(rapid.Float64Range(-2, 2).Draw(r, "x"), rapid.Float64Range(-2, 2).Draw(r, "y"))
		var levels []level
		for _, heading := range []float64{0, 0.1, 1.7, 3.1, 4.9} {
			levels = append(levels, level{heading, offset + cmplx.Rect(gravity*math.Sin(slope), uphill-heading)})
		}
		if got := float64(fitSlope(levels)); math.Abs(got-slope) > 1e-9 {
			r.Errorf("got %v", got)
		}
		if got := fitSlope(levels[:2]); got != 0 {
			r.Errorf("two headings that are alike gave %v", got)
		}
	})
}
