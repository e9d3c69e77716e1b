package driven_test

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/hal"
	"tankd/internal/config"
	"tankd/internal/field"
	"tankd/internal/tank/rig"
	"tankd/internal/testkit/need"
)

func simulated(tb testing.TB, s rig.Simulation, sets ...string) *rig.Rig {
	tb.Helper()
	c, err := config.Default().With(sets...)
	if err != nil {
		tb.Fatal(err)
	}
	return rig.Simulated(c, s)
}

func scale(t *testing.T, limit float64, sets ...string) (field.Scale, error) {
	t.Helper()
	r := simulated(t, rig.Simulation{}, sets...)
	return field.NewScale(r.Config, r.Model, hal.MetresPerSecond(limit))
}

func TestUnitAndTickAreDerivedOrSet(t *testing.T) {
	t.Parallel()
	free := math.Inf(1)
	for _, c := range []struct {
		sets  []string
		limit float64
		unit  hal.Metres
		tick  int // milliseconds
	}{
		{nil, free, 0.005, 210},
		{nil, 0.15, 0.005, 270},
		{[]string{"floor.width=2.8m"}, free, 0.0025, 200},
		{[]string{"tank.spin_dead_band=55%"}, free, 0.005, 310},
		{[]string{"field.unit=4mm", "field.tick=333ms"}, free, 0.004, 330},
	} {
		s, err := scale(t, c.limit, c.sets...)
		if err != nil || math.Abs(float64(s.Unit-c.unit)) > 1e-9 || s.Tick != time.Duration(c.tick)*time.Millisecond {
			t.Errorf("%v up to %v m/s: %v, %v", c.sets, c.limit, s, err)
		}
	}
}

func TestImpossibleScalesNameTheKeyAndTheRemedy(t *testing.T) {
	t.Parallel()
	for set, want := range map[string]string{
		"field.unit=6mm":    "field.unit: at 6 mm the field does not fit inside the floor's margin: use 5 mm at most",
		"floor.margin=10cm": "floor.margin: 10 cm would let this tank touch the walls: set floor.margin to",
		"field.tick=100ms":  "run tankd calibrate, or lengthen the tick",
	} {
		if _, err := scale(t, 0.15, set); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", set, err)
		}
	}
	r := simulated(t, rig.Simulation{})
	r.Model.Scrub = 6
	if _, err := field.NewScale(r.Config, r.Model, 1); err == nil || !strings.Contains(err.Error(), "smoother floor") {
		t.Errorf("on deep carpet: got %v", err)
	}
}

func TestTheFieldLiesInTheMiddleOfTheFloor(t *testing.T) {
	t.Parallel()
	s, _ := scale(t, 1)
	got := s.OnFloor(arena.Pose{X: 0, Y: 600, Heading: math.Pi / 2})
	if math.Abs(float64(got.X-0.4))+math.Abs(float64(got.Y-3.4))+math.Abs(float64(got.Heading)) > 1e-9 {
		t.Errorf("the top left corner, facing east, is %+v", got)
	}
	rapid.Check(t, func(r *rapid.T) {
		p := arena.Pose{
			X: rapid.Float64Range(18, 782).Draw(r, "x"), Y: rapid.Float64Range(18, 582).Draw(r, "y"),
			Heading: rapid.Float64Range(0, 2*math.Pi).Draw(r, "heading"),
		}
		back := s.InGame(s.OnFloor(p))
		off := math.Hypot(back.X-p.X, back.Y-p.Y) + math.Abs(rules.Relative(back.Heading-p.Heading))
		if off+float64(s.Outside(s.OnFloor(p))) > 1e-9 {
			r.Fatalf("%+v came back as %+v", p, back)
		}
	})
}

func TestCautionsNameARemedyThatWorks(t *testing.T) {
	t.Parallel()
	need.Long(t)
	cautions := func(sets ...string) string {
		r := simulated(t, rig.Simulation{}, sets...)
		s, err := field.NewScale(r.Config, r.Model, r.SpeedLimit)
		if err != nil {
			return err.Error()
		}
		return strings.Join(s.Cautions(r.Config, r.Model, r.Navigation()), "\n")
	}
	for set, want := range map[string]string{
		"encoders.enabled=false": "tankd calibrate", "field.tick=50ms": "lengthen field.tick",
	} {
		if got := cautions(set); !strings.Contains(got, want) {
			t.Errorf("%s: got %q", set, got)
		}
	}
	if got := cautions(); got != "" {
		t.Errorf("by default: %q", got)
	}
	for _, sets := range [][]string{
		{"floor.margin=10cm"}, {"floor.margin=25cm"},
		{"floor.width=10m", "floor.height=8m"}, {"field.mark_x=50", "field.mark_y=50"},
	} {
		advice := regexp.MustCompile(`set floor.margin to (.*) or more`).FindStringSubmatch(cautions(sets...))
		if advice == nil {
			t.Fatalf("%v: got %q", sets, cautions(sets...))
		}
		advised := slices.Concat(sets, []string{"floor.margin=" + advice[1]})
		d := newDuel(t, named(t, "walls"), "sittingduck", rig.Simulation{Seed: 1}, advised...)
		d.play(t)
		if d.World.Truth.WallContacts() != 0 {
			t.Errorf("%v, with a margin of %s: it touched a wall", sets, advice[1])
		}
	}
}
