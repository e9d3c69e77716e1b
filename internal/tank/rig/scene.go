package rig

import (
	"tankd/hal"
	"tankd/internal/config"
	"tankd/internal/field"
	"tankd/sim"
)

// WallIn gives an open floor the configured walls and their clutter, and stands the tank roughly in the middle, as
// someone would who had cleared a square to calibrate it in. Call it while nothing steps the loop.
func (w *World) WallIn() {
	const leastSide, offBy, askewBy = 2, 0.03, 0.05
	floor := w.rig.Config.Floor
	width, height := hal.Metres(max(floor.Width, leastSide)), hal.Metres(max(floor.Height, leastSide))
	w.Truth.Enclose(width, height)
	w.Truth.Clutter(float64(floor.Clutter))
	w.Truth.Place(hal.Pose{
		X:       width/2 + hal.Metres(offBy*w.placementNoise.NormFloat64()),
		Y:       height/2 + hal.Metres(offBy*w.placementNoise.NormFloat64()),
		Heading: hal.Radians(askewBy * w.placementNoise.NormFloat64()),
	})
}

// addObjects puts on a simulated floor what the configuration asks for, or as much of it as there is room for.
func addObjects(truth *sim.Tank, c config.Config) {
	truth.Clutter(float64(c.Floor.Clutter))
	length, width := hal.Metres(c.Tank.Length), hal.Metres(c.Tank.Width)
	for _, kind := range []struct {
		count int
		thing sim.Thing
	}{
		{c.Floor.Boxes, sim.Thing{Length: 0.22, Width: 0.18}},
		{c.Floor.Cars, sim.Thing{Length: 0.20, Width: 0.12, Speed: 0.3, Roams: true}},
		{c.Floor.Tanks, sim.Thing{Length: length, Width: width, Speed: 0.15, Roams: true}},
		{c.Floor.People, sim.Thing{Form: sim.Legs, Length: 0.11, Width: 0.32, Speed: 0.6, Roams: true}},
	} {
		for range kind.count {
			truth.Scatter(kind.thing, field.Mark(c))
		}
	}
}
