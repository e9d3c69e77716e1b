package calibrate_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"tankd/hal"
	"tankd/internal/calibrate"
	"tankd/internal/calibrate/measure"
	"tankd/internal/tank/plane"
	"tankd/internal/testkit/need"
	"tankd/sim"
)

const wood, tile = 0.6, 0.25

// onSlope calibrates on a floor that rises at an angle to the tank's line. It also returns how far the hull's corners
// came from the middle, along either side of the square.
func onSlope(t *testing.T, chassis uint64, ground sim.Ground, sets ...string) (measure.Outcome, float64, error) {
	t.Helper()
	b := newBench(t, chassis, sets...)
	truth := b.World.Truth
	if b.Perception != nil {
		b.World.WallIn()
	}
	start := plane.PositionOf(truth.Pose()).WithHeading(hal.Radians(chassis) * 45 * degree)
	truth.Place(start)
	truth.Lay(ground)
	b.person = calibrate.ReadyAssistant(b.Rig, chassis)
	reach, corner := 0.0, math.Hypot(float64(b.Config.Tank.Length), float64(b.Config.Tank.Width))/2
	b.during = func(int, time.Duration) {
		at := plane.PositionOf(plane.Relative(start, truth.Pose()))
		reach = max(reach, corner+math.Abs(at.X), corner+math.Abs(at.Y))
	}
	outcome, err := b.run(t.Context())
	return outcome, reach, err
}

func TestASlopeIsMeasuredAndWidensTheClaim(t *testing.T) {
	t.Parallel()
	level, _, err := onSlope(t, 0, sim.Ground{})
	must(t, err)
	if level.Sloping() {
		t.Errorf("a level floor slopes by %.2f°", level.Slope/degree)
	}
	for _, slope := range []hal.Radians{1 * degree, 3 * degree} {
		outcome, _, err := onSlope(t, 0, sim.Ground{Slope: slope})
		must(t, err)
		near(t, "the slope", outcome.Slope/degree, slope/degree, 0.15)
		// The check drive is 1.6 m long, and a doubt is one standard deviation.
		doubt := outcome.Calibration.Model.Doubt.Distance
		if !outcome.Sloping() || float64(outcome.Check.Gap) > 2*doubt*1.6 {
			t.Errorf("on %.0f° it claims %.1f%%, and its check missed by %.3f m",
				slope/degree, 100*doubt, outcome.Check.Gap)
		}
	}
}

func TestOnAnySlopeTheTankStaysInItsSquare(t *testing.T) {
	t.Parallel()
	need.Long(t)
	for chassis := range uint64(9) {
		for _, ground := range []sim.Ground{
			{Grip: tile, Slope: 0.4 * degree}, {Grip: tile, Slope: 1.5 * degree}, {Grip: wood, Slope: 3 * degree},
			{Grip: tile, Slope: 3.1 * degree}, {Grip: wood, Slope: 5 * degree}, {Grip: tile, Slope: 6 * degree},
		} {
			sets := [][]string{nil, {"lidar.model=ld19"}, {"encoders.enabled=false"}}[chassis%3]
			name := fmt.Sprintf("%d on %.1f° with grip %v", chassis, ground.Slope/degree, ground.Grip)
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				outcome, reach, err := onSlope(t, chassis, ground, sets...)
				t.Logf("reach %.2f m, slope %.2f°, gap %.3f m: %v", reach, outcome.Slope/degree, outcome.Check.Gap, err)
				if reach > 0.75 {
					t.Errorf("it came %.2f m from the middle", reach)
				}
				refused := errors.Is(err, measure.ErrRefused) && strings.Contains(err.Error(), "use a level")
				if err != nil && !refused || ground.Slope > 4*degree && !refused {
					t.Errorf("got %v", err)
				}
			})
		}
	}
}
