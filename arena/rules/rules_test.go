package rules_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"tankd/arena/rules"
)

func ExampleNextVelocity() {
	velocity, distance := 0.0, 20.0
	for distance != 0 {
		velocity = rules.NextVelocity(velocity, distance, rules.MaxVelocity)
		distance -= velocity
		fmt.Printf("%.2f ", velocity)
	}
	// Output: 1.00 2.00 3.00 4.00 5.00 3.50 1.50
}

func TestKnownFigures(t *testing.T) {
	for name, c := range map[string]struct{ got, want float64 }{
		"turn rate at rest":      {rules.Degrees(rules.TurnRate(0)), 10},
		"turn rate at top speed": {rules.Degrees(rules.TurnRate(-8)), 4},
		"through zero":           {rules.NextVelocity(-1, 100, 8), 0.5},
		"a lowered limit":        {rules.NextVelocity(8, math.Inf(1), 0), 6},
		"braking distance":       {rules.BrakingDistance(-8), 12},
		"bullet speed":           {rules.BulletSpeed(3), 11},
		"weak bullet":            {rules.BulletDamage(0.5), 2},
		"strong bullet":          {rules.BulletDamage(3), 16},
		"reward":                 {rules.BulletReward(2), 6},
		"heat":                   {rules.GunHeat(3), 1.6},
		"wall":                   {rules.WallDamage(-8), 3},
		"gentle wall":            {rules.WallDamage(1), 0},
	} {
		if math.Abs(c.got-c.want) > 1e-12 {
			t.Errorf("%s: got %g, want %g", name, c.got, c.want)
		}
	}
}

func TestADriveFromRestEndsExactlyAndWithinTheLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		distance := rapid.Float64Range(-1000, 1000).Draw(t, "distance")
		limit := rapid.Float64Range(1, 8).Draw(t, "limit")
		for velocity, ticks := 0.0, 0; distance != 0; ticks++ {
			next := rules.NextVelocity(velocity, distance, limit)
			gain := math.Abs(next) - math.Abs(velocity)
			if gain > 1+1e-9 || gain < -2-1e-9 || math.Abs(next) > limit || ticks > 1010 {
				t.Fatalf("tick %d: from %g to %g with %g to go", ticks, velocity, next, distance)
			}
			velocity, distance = next, distance-next
		}
	})
}

func TestWrappingIsExactlyThatOfTheRemainder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := rapid.Float64Range(-30, 30).Draw(t, "angle")
		want := math.Mod(a, 2*math.Pi)
		if want < 0 {
			want += 2 * math.Pi
		}
		if got := rules.Absolute(a); got != want {
			t.Fatalf("Absolute is %v, want %v", got, want)
		}
		got := rules.Relative(a)
		if got < -math.Pi || got >= math.Pi || math.Abs(math.Remainder(got-a, 2*math.Pi)) > 1e-12 {
			t.Fatalf("Relative is %v", got)
		}
	})
}
