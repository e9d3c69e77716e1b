package objects

import (
	"time"

	"tankd/internal/plane"
)

// Tracker follows objects from scan to scan. It finds none yet.
type Tracker struct{}

// See takes a scan.
func (t *Tracker) See(Sweep, func(plane.Point) float64) {}

// Objects is what is tracked.
func (t *Tracker) Objects(time.Duration) []Object { return nil }
