package cli

import (
	"fmt"

	"tankd/arena"
	"tankd/internal/battle"
	"tankd/internal/config"
	"tankd/internal/driven"
	"tankd/internal/rig"
)

// simulatedBodies puts every tank of a battle on a simulated chassis, each on a floor of its own.
func (a *app) simulatedBodies(o *battleOptions) (battle.Bodies, error) {
	field := o.series.Field
	c, err := o.load(fmt.Sprint("field.width=", field.Width), fmt.Sprint("field.height=", field.Height))
	if err != nil {
		return nil, err
	}
	if o.calibration != "" {
		c.Calibration.File = config.Path(o.calibration)
	}
	measured, err := rig.NamedCalibration(c)
	if err != nil {
		return nil, err
	}
	bodies := func(_ int, seed uint64) (arena.Body, error) {
		return driven.Simulated(a.ctx, rig.Simulated(c, rig.Simulation{Chassis: o.chassis, Seed: seed, Calibration: measured, Twin: o.twin}))
	}
	_, err = bodies(0, 0) // a fault in the configuration shows now, before anything is played
	return bodies, err
}
