package cli

import (
	"math"
	"testing"
)

func FuzzParseLegs(f *testing.F) {
	for _, seed := range []string{"ahead 1m right 90deg", "back 1.5 m left 1 rad", "ahead", "ahead -1m", "left 1e999°"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		legs, err := parseLegs([]string{line})
		if (err == nil) == (len(legs) == 0) {
			t.Fatalf("%v, and %v", legs, err)
		}
		for _, leg := range legs {
			inRange := math.Abs(float64(leg.Ahead)) <= float64(maxDistance) && math.Abs(float64(leg.Turn)) <= float64(maxAngle)
			if !inRange || leg.Ahead != 0 && leg.Turn != 0 {
				t.Errorf("%+v", leg)
			}
		}
	})
}
