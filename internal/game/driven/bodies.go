package driven

import (
	"context"

	"tankd/arena"
	"tankd/internal/config"
	"tankd/internal/game/series"
	"tankd/internal/tank/rig"
)

// SimulatedBodies puts every tank of a series on a simulated chassis, each on a floor of its own. The series chooses
// the seeds. A fault in the configuration is reported now, before anything is played.
func SimulatedBodies(ctx context.Context, c config.Config, simulation rig.Simulation) (series.Bodies, error) {
	bodies := func(_ int, seed uint64) (arena.Body, error) {
		seeded := simulation
		seeded.Seed = seed
		return Simulated(ctx, rig.Simulated(c, seeded))
	}
	_, err := bodies(0, 0)
	return bodies, err
}
