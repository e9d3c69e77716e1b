package protocol

import (
	"fmt"
	"math"

	"tankd/arena/rules"
	"tankd/hal"
)

// Directions tells a person with a tape measure where a pose is, in the same words at the host and at the tank.
func Directions(p hal.Pose) string {
	facing := "facing the top"
	turn := math.Round(rules.Degrees(rules.Relative(math.Pi/2 - float64(p.Heading))))
	if turn > 0 {
		facing = fmt.Sprintf("facing %g° right of the top", turn)
	} else if turn < 0 {
		facing = fmt.Sprintf("facing %g° left of the top", -turn)
	}
	return fmt.Sprintf("%.2f m from the left wall and %.2f m from the bottom wall, %s", p.X, p.Y, facing)
}
