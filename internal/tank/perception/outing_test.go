package perception_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/randommovement"
	"tankd/calibration"
	"tankd/hal"
	"tankd/internal/calibrate"
	"tankd/internal/config"
	"tankd/internal/game/driven"
	"tankd/internal/tank/plane"
	"tankd/internal/tank/rig"
	"tankd/sim"
)

const withoutEncoders = "encoders.enabled=false"

var cluttered = []string{"floor.clutter=33%", "floor.people=3"}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func configured(tb testing.TB, sets ...string) config.Config {
	tb.Helper()
	c, err := config.Default().With(append([]string{"lidar.model=ld19"}, sets...)...)
	must(tb, err)
	return c
}

type tankKey struct {
	chassis  uint64
	encoders bool
}

var calibrations = map[tankKey]*calibration.Calibration{}

// calibrated is by tape measure, as on a tank without a lidar.
func calibrated(tb testing.TB, chassis uint64, encoders bool) *calibration.Calibration {
	tb.Helper()
	key := tankKey{chassis, encoders}
	if calibrations[key] == nil {
		c := config.Default()
		c.Encoders.Enabled = encoders
		r := rig.Simulated(c, rig.Simulation{Chassis: chassis, Seed: 1000 + chassis, OpenFloor: true})
		tank := calibrate.Attach(r)
		must(tb, r.Arm(tb.Context()))
		outcome, err := tank.Run(tb.Context(), calibrate.SimulatedPerson(r, chassis), nil)
		must(tb, err)
		calibrations[key] = &outcome.Calibration
	}
	return calibrations[key]
}

// outing is an armed tank with a lidar, which nobody puts down again unless it is lost.
type outing struct {
	*rig.Rig
	tb    testing.TB
	truth *sim.Tank
	body  *driven.Body
	seed  uint64
}

// newOuting has the default chassis as it comes, and any other calibrated.
func newOuting(tb testing.TB, chassis, seed uint64, sets ...string) *outing {
	tb.Helper()
	c, s := configured(tb, sets...), rig.Simulation{Chassis: chassis, Seed: seed}
	if chassis != 0 {
		s.Calibration = calibrated(tb, chassis, c.Encoders.Enabled)
	}
	r := rig.Simulated(c, s)
	if !r.Surveyed {
		tb.Fatalf("%+v: %s", s, r.SurveyNote)
	}
	body, err := driven.Simulated(tb.Context(), r)
	must(tb, err)
	return &outing{Rig: r, tb: tb, truth: r.World.Truth, body: body, seed: seed}
}

func (o *outing) now() time.Duration { return o.Latest().Readings.Now }

func (o *outing) wait(lasts time.Duration) {
	for end := o.now() + lasts; o.now() < end; {
		must(o.tb, o.NextStep(o.tb.Context()))
	}
}

// off is the error of the controller's estimate.
func (o *outing) off() (metres, degrees float64) { return apart(o.Latest().State.Pose, o.truth.Pose()) }

func apart(a, b hal.Pose) (metres, degrees float64) {
	return plane.Of(a).To(plane.Of(b)), math.Abs(rules.Relative(float64(a.Heading-b.Heading))) / plane.Degree
}

// play lets a bot drive against RandomMovementBot, and calls onTick with the pose that it is shown.
func (o *outing) play(bot bots.Bot, lasts time.Duration, onTick func(shown hal.Pose)) {
	o.tb.Helper()
	scale := &o.body.Scale
	game := arena.Battle{
		Field: scale.Field, Seed: o.seed, Rounds: 100, Ticks: int(lasts / scale.Tick),
		Entrants: []arena.Entrant{{Name: "ours", Seat: bot.Seat(), Body: o.body, Start: &scale.Mark}, {Name: "theirs", Seat: randommovement.Bot.Seat()}},
		OnTick:   func(view *arena.View) { onTick(scale.OnFloor(view.Tanks[0].Pose)) },
	}
	if _, err := game.Run(o.tb.Context()); err != nil {
		o.tb.Errorf("seed %d at %v: %v", o.seed, o.now(), err)
	}
}

// tally is a set of errors.
type tally []float64

func (s *tally) add(x float64) { *s = append(*s, x) }

func (s tally) percentile(p float64) float64 {
	if len(s) == 0 {
		return math.NaN()
	}
	return slices.Sorted(slices.Values(s))[int(math.Ceil(p/100*float64(len(s))))-1]
}

func (s tally) rms() float64 {
	squares := 0.0
	for _, x := range s {
		squares += x * x
	}
	return math.Sqrt(squares / float64(len(s)))
}
