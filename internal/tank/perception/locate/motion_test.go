package locate_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"tankd/hal"
	"tankd/internal/tank/perception/locate"
	"tankd/internal/tank/plane"
)

// distances are to endless walls ahead, to the left, behind and to the right. Where there is no wall, it is 0.
type distances [4]float64

// noisyScan is what a lidar sees of the walls.
func noisyScan(walls distances, heading float64, random *rand.Rand) []plane.Point {
	// A beam that grazes a wall does not come back.
	const maxRange, minCosine = 12, 0.12
	var points []plane.Point
	for angle := 0.0; angle < 2*math.Pi; angle += 0.8 * plane.Degree {
		nearest := math.Inf(1)
		for side, distance := range walls {
			cosine := math.Cos(angle + heading - float64(side)*math.Pi/2)
			if distance > 0 && cosine > minCosine {
				nearest = min(nearest, distance/cosine)
			}
		}
		if nearest < maxRange {
			noise := (0.006 + 0.002*nearest) * random.NormFloat64()
			points = append(points, plane.UnitVector(angle).Times(nearest+noise))
		}
	}
	return points
}

func TestStationaryNeedsSurfacesThatKeepTheirDistance(t *testing.T) {
	room, hall, corridor := distances{2, 1, 1, 2}, distances{4, 3, 4, 3}, distances{0, 1, 0, 1}
	wallAhead, wallBehind := distances{3, 0, 0, 0}, distances{0, 0, 1, 0}
	for name, c := range map[string]struct {
		before, after distances
		turned        float64
		want          bool
	}{
		"standing in a room":               {before: room, after: room, want: true},
		"standing in a hall":               {before: hall, after: hall, want: true},
		"standing, with a gyro that lags":  {before: room, after: room, turned: plane.Degree, want: true},
		"standing with one wall behind":    {before: wallBehind, after: wallBehind, want: true},
		"driving in a room":                {before: room, after: distances{1.96, 1, 1.04, 2}},
		"slipping by a third on a ramp":    {before: room, after: distances{1.974, 1, 1.026, 2}},
		"driving in a corridor":            {before: corridor, after: corridor},
		"a leaning lidar sees the floor":   {before: wallAhead, after: wallAhead},
		"a lidar that is mounted sideways": {before: room, after: distances{2, 0.96, 1, 2.04}},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		wrong := 0
		for range 100 {
			before := noisyScan(c.before, 0, random)
			after := noisyScan(c.after, c.turned, random)
			if locate.Stationary(before, after, hal.Pose{X: 0.04}) != c.want {
				wrong++
			}
		}
		// A miss costs one more scan, while a false alarm stops the tank.
		allowed := 0
		if c.want {
			allowed = 5
		}
		if wrong > allowed {
			t.Errorf("%s: wrong %d times in 100", name, wrong)
		}
	}
}
