package rig

import (
	"context"
	"fmt"
	"math"

	"tankd/internal/config"
	"tankd/internal/field"
	"tankd/internal/quantity"
	"tankd/internal/tank/perception"
	"tankd/internal/tank/perception/locate"
	"tankd/internal/tank/perception/objects"
	"tankd/internal/tank/plane"
)

func (r *Rig) attachPerception() {
	setup := perception.SetupOf(r.Config)
	setup.Encoders, setup.TravelError = r.Setup.Encoders, r.Setup.TravelError
	r.Perception = perception.Attach(r.Loop, r.tank.Lidar, setup)
}

// Located reports whether a lidar knows where the tank is.
func (r *Rig) Located() bool {
	return r.Perception != nil && r.Perception.Status() == perception.Located
}

// Survey has a tank with a lidar measure its arena, standing anywhere in it and facing roughly as on its mark. That
// replaces the floor's size in Config and shrinks its margin. If it fails, the tank drives by dead reckoning on the
// configured floor. Call it before the loop runs; later calls do nothing.
func (r *Rig) Survey(ctx context.Context) {
	if r.Perception == nil || r.SurveyNote != "" {
		return
	}
	c := &r.Config
	var arena locate.Arena
	setup := perception.SetupOf(*c)
	scans, err := setup.CollectScans(ctx, r.tank, r.pass)
	if err == nil {
		arena, err = locate.Measure(scans, field.Mark(*c).Heading)
	}
	// To the centimetre, so that the field is the same from one run to the next.
	floor := c.Floor
	floor.Width = quantity.Length(math.Round(arena.Width*100) / 100)
	floor.Height = quantity.Length(math.Round(arena.Height*100) / 100)
	if !c.IsSet("floor.margin") {
		floor.Margin = min(floor.Margin, lidarMargin(*c))
	}
	if err == nil && min(floor.Width, floor.Height) <= 2*floor.Margin {
		err = fmt.Errorf("the walls are only %v by %v apart, which leaves no field", floor.Width, floor.Height)
	}
	if err != nil {
		r.SurveyNote = fmt.Sprintf("The arena could not be measured: %v. "+
			"The tank must start on its mark, and will drift; "+
			"to mend that, stand it in the open between the walls and start again.", err)
		return
	}
	c.Floor, r.Surveyed = floor, true
	r.Perception.SetArena(arena)
	r.SurveyNote = fmt.Sprintf("The lidar measures the arena as %v by %v, and the margin is %v.",
		floor.Width, floor.Height, floor.Margin)
}

// CollectScans takes scans from a tank at rest whose loop is running, as points in its own frame.
func (r *Rig) CollectScans(ctx context.Context) ([][]plane.Point, error) {
	setup := perception.SetupOf(r.Config)
	// Gather sees for itself that ctx or the scans have ended.
	return setup.CollectScans(ctx, r.tank, func() { _ = r.NextStep(ctx) })
}

// lidarMargin clears the hull's corners wherever the rules allow its middle, and leaves a little for dead reckoning
// through a gap in the scans.
func lidarMargin(c config.Config) quantity.Length {
	const spare = 0.06
	corner := math.Hypot(float64(c.Tank.Length), float64(c.Tank.Width)) / 2
	return quantity.Length(math.Ceil((corner+spare)*100) / 100)
}

// Sighting is all that a lidar tells a game.
type Sighting struct {
	Objects  []objects.Object
	Obstacle perception.Obstacle
}

// Sighting is what the lidar sees now. It reports false unless a lidar has measured the arena.
func (r *Rig) Sighting() (Sighting, bool) {
	if !r.Surveyed {
		return Sighting{}, false
	}
	return Sighting{r.Perception.Objects(), r.Perception.Obstacle()}, true
}
