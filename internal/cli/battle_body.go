package cli

import (
	"fmt"
	"strconv"
	"strings"

	"tankd/arena"
	"tankd/internal/config"
	"tankd/internal/game/driven"
	"tankd/internal/game/series"
	"tankd/internal/tank/rig"
)

func (o *battleOptions) simulated() bool { return strings.EqualFold(o.body, "sim") }

// configuration has --field over it. An ideal battle reads no file unless asked to, so that it goes the same way
// for everyone.
func (o *battleOptions) configuration() (config.Config, error) {
	field, err := fieldSettings(o.field)
	switch {
	case err != nil:
		return config.Config{}, err
	case o.simulated() || o.file != "":
		return config.Load(o.file, append(o.sets, field...))
	}
	return config.Default().With(append(o.sets, field...)...)
}

// fieldSettings turns --field into configuration keys.
func fieldSettings(text string) ([]string, error) {
	const least, most = 400, 5000 // as in Robocode
	if text == "" {
		return nil, nil
	}
	width, height, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x")
	w, errWidth := strconv.Atoi(strings.TrimSpace(width))
	h, errHeight := strconv.Atoi(strings.TrimSpace(height))
	if errWidth != nil || errHeight != nil || min(w, h) < least || max(w, h) > most {
		return nil, fmt.Errorf("--field must be two sides from %d to %d, such as 800x600, not %q", least, most, text)
	}
	return []string{fmt.Sprint("field.width=", w), fmt.Sprint("field.height=", h)}, nil
}

// simulatedBodies puts every tank of a battle on a simulated chassis, each on a floor of its own.
func (a *app) simulatedBodies(o *battleOptions, c config.Config) (series.Bodies, error) {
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
