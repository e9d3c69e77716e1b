package field

import (
	"fmt"
	"math"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/config"
	"tankd/internal/quantity"
)

// MostOverrun is how far past its allowance a tank may be that has come straight from its mark.
const MostOverrun = 1.3

// Navigation is how well a tank can tell where it is.
type Navigation int

// These are in order, from the least accurate to the most.
const (
	// ByNominalModel has neither encoders nor a calibration.
	ByNominalModel Navigation = iota
	ByDeadReckoning
	ByLidar
)

// Cautions are the reasons why a game on this scale may go badly for a tank, each with its remedy.
func (s *Scale) Cautions(c config.Config, model control.Model, navigation Navigation) (cautions []string) {
	if navigation == ByNominalModel {
		cautions = append(cautions, "with neither encoders nor a calibration, "+
			"distances are only as true as tank.top_speed, and the tank may drive into a real wall: "+
			"run tankd calibrate first")
	}
	if duty := s.hardestDuty(model); duty > 1 {
		cautions = append(cautions, fmt.Sprintf("at this tick the rules can ask for %.0f%% of the tank's power, "+
			"so it will fall behind its bot: lengthen field.tick, or leave it unset", 100*duty))
	}
	if navigation != ByLidar && !s.reachesEveryCorner(model) {
		cautions = append(cautions, "the tank may lose its way between its mark and a far corner, "+
			"which would end the run: "+marginAdvice(c, model))
	}
	return cautions
}

// reachesEveryCorner estimates whether the drive from the mark leaves a tank within MostOverrun of its allowance.
func (s *Scale) reachesEveryCorner(model control.Model) bool {
	const placedAskew = math.Pi / 180
	across, along := max(s.Mark.X, s.Field.Width-s.Mark.X), max(s.Mark.Y, s.Field.Height-s.Mark.Y)
	farthest := hal.Metres(math.Hypot(across, along)) * s.Unit
	doubt := model.Doubt
	// It turns by about a radian to face the corner.
	share := math.Hypot(math.Hypot(doubt.Distance, doubt.Reverse), math.Hypot(doubt.Turn, placedAskew))
	// The uncertainty that a tank claims is about two standard deviations.
	return 2*hal.Metres(share)*farthest <= MostOverrun*s.Allowance
}

// marginAdvice tries wider margins in turn, since the unit, and so the room needed, changes with the margin.
func marginAdvice(c config.Config, model control.Model) string {
	for centimetres := math.Ceil(float64(c.Floor.Margin) * 100); ; centimetres++ {
		c.Floor.Margin = quantity.Length(centimetres / 100)
		s := laidOut(c)
		switch {
		case s.Unit <= 0 || s.Unit > largestUnit(c):
			return "use a larger floor, or a smaller field.unit"
		case s.Allowance >= leastAllowance && c.Lidar.Fitted():
			return fmt.Sprintf("set floor.margin to %v or more", c.Floor.Margin)
		case s.Allowance >= leastAllowance && s.reachesEveryCorner(model):
			return fmt.Sprintf("set floor.margin to %v or more; "+
				"calibration, and a mark in the middle, let it be narrower", c.Floor.Margin)
		}
	}
}
