package cli

import (
	"math"
	"testing"
)

func FuzzParseLegs(f *testing.F) {
	seeds := []string{"ahead 1m right 90deg", "back 1.5 m left 1 rad", "ahead", "ahead -1m", "left 1e999°"}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		legs, err := parseLegs([]string{line})
		if (err == nil) == (len(legs) == 0) {
			t.Fatalf("%v, and %v", legs, err)
		}
		for _, leg := range legs {
			distanceInRange := math.Abs(float64(leg.Ahead)) <= float64(maxDistance)
			angleInRange := math.Abs(float64(leg.Turn)) <= float64(maxAngle)
			drivesAndTurns := leg.Ahead != 0 && leg.Turn != 0
			if !distanceInRange || !angleInRange || drivesAndTurns {
				t.Errorf("%+v", leg)
			}
		}
	})
}
