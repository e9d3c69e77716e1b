package locate_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"tankd/hal"
	"tankd/internal/tank/perception/locate"
	"tankd/internal/tank/plane"
)

// scanOf is what a noisy lidar sees of endless lines that are so far ahead, to the left, behind and to the right.
func scanOf(distances [4]float64, heading float64, random *rand.Rand) []plane.Point {
	var points []plane.Point
	for angle := 0.0; angle < 2*math.Pi; angle += 0.8 * plane.Degree {
		nearest := math.Inf(1)
		for side, distance := range distances {
			if facing := math.Cos(angle + heading - float64(side)*math.Pi/2); distance > 0 && facing > 0.12 {
				nearest = min(nearest, distance/facing)
			}
		}
		if nearest < 12 {
			points = append(points, plane.Toward(angle).Times(nearest+(0.006+0.002*nearest)*random.NormFloat64()))
		}
	}
	return points
}

func TestStoodNeedsSurfacesThatKeepTheirDistance(t *testing.T) {
	for name, c := range map[string]struct {
		before, after [4]float64
		turned        float64
		want          bool
	}{
		"standing in a room":               {[4]float64{2, 1, 1, 2}, [4]float64{2, 1, 1, 2}, 0, true},
		"standing in a hall":               {[4]float64{4, 3, 4, 3}, [4]float64{4, 3, 4, 3}, 0, true},
		"standing, with a gyro that lags":  {[4]float64{2, 1, 1, 2}, [4]float64{2, 1, 1, 2}, plane.Degree, true},
		"standing with one wall behind":    {[4]float64{2: 1}, [4]float64{2: 1}, 0, true},
		"driving in a room":                {[4]float64{2, 1, 1, 2}, [4]float64{1.96, 1, 1.04, 2}, 0, false},
		"slipping by a third on a ramp":    {[4]float64{2, 1, 1, 2}, [4]float64{1.974, 1, 1.026, 2}, 0, false},
		"driving in a corridor":            {[4]float64{1: 1, 3: 1}, [4]float64{1: 1, 3: 1}, 0, false},
		"a leaning lidar sees the floor":   {[4]float64{3}, [4]float64{3}, 0, false},
		"a lidar that is mounted sideways": {[4]float64{2, 1, 1, 2}, [4]float64{2, 0.96, 1, 2.04}, 0, false},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		wrong := 0
		for range 100 {
			before, after := scanOf(c.before, 0, random), scanOf(c.after, c.turned, random)
			if locate.Stood(before, after, hal.Pose{X: 0.04}) != c.want {
				wrong++
			}
		}
		// A miss costs one more scan, while a false alarm stops the tank.
		if wrong > 5 || wrong > 0 && !c.want {
			t.Errorf("%s: wrong %d times in 100", name, wrong)
		}
	}
}
