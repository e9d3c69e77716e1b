package wiring

import (
	"fmt"
	"math"

	"tankd/internal/config"
)

// AxisTolerance is how near to an axis gravity must be to count as on it. An accelerometer's offset is worth
// 5 degrees, and a gyro that is 10 degrees askew loses only 1.5% of each turn.
const AxisTolerance = 10 * math.Pi / 180

// UpSetting is the value of gyro.up for an IMU that senses the sky in a direction of any length but zero: the axis
// that it is near, or else the direction to two places.
func UpSetting(sensed [3]float64) config.Direction {
	length := math.Hypot(sensed[0], math.Hypot(sensed[1], sensed[2]))
	var slanted config.Direction
	for i := range sensed {
		part := sensed[i] / length
		if math.Abs(part) > math.Cos(AxisTolerance) {
			var axis config.Direction
			axis[i] = math.Copysign(1, part)
			return axis
		}
		slanted[i] = math.Round(100*part) / 100
	}
	return slanted
}

// MountingRemedy names the setting that makes a level tank's IMU read upright, given a board's Up.
func MountingRemedy(sensed [3]float64) string {
	if sensed == [3]float64{} {
		return "the base gives no raw readings, so no setting helps: mount its board level"
	}
	return fmt.Sprintf("set gyro.up = %q", UpSetting(sensed).String())
}
