package calibrate_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/calibrate"
	"tankd/internal/calibrate/measure"
	"tankd/internal/config"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/rig"
	"tankd/sim"
)

const degree = math.Pi / 180

// bench is a simulated tank that is about to be calibrated. A test may interfere through its fields.
type bench struct {
	*rig.Rig
	person measure.Surveyor
	// during is called after each step, with the stage and the time since that began.
	during func(stage int, since time.Duration)
}

func newBench(t *testing.T, chassis uint64, sets ...string) *bench {
	t.Helper()
	c, err := config.Default().With(sets...)
	must(t, err)
	r := rig.Simulated(c, rig.Simulation{Chassis: chassis, Seed: 1, OpenFloor: true})
	return &bench{Rig: r, person: calibrate.ReadyAssistant(r, 1), during: func(int, time.Duration) {}}
}

func (b *bench) run(ctx context.Context) (measure.Outcome, error) {
	tank := calibrate.Attach(b.Rig)
	var stage int
	var began time.Duration
	b.Watch(func(s *loop.Step) { b.during(stage, s.Readings.Now-began) })
	if b.Perception != nil {
		var err error
		b.person, err = tank.Walls(ctx)
		if err != nil {
			return measure.Outcome{}, err
		}
	}
	if err := b.Arm(ctx); err != nil {
		return measure.Outcome{}, err
	}
	return tank.Run(ctx, b.person, func(now, _ int, _ string) { stage, began = now, b.Latest().Readings.Now })
}

// at does something once, a time into a stage.
func (b *bench) at(stage int, since time.Duration, do func()) {
	done := false
	b.during = func(nowStage int, nowSince time.Duration) {
		if !done && nowStage == stage && nowSince >= since {
			done = true
			do()
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func near[T ~float64](t *testing.T, what string, got, want, tolerance T) {
	t.Helper()
	if !(math.Abs(float64(got-want)) <= float64(tolerance)) {
		t.Errorf("%s is %.5g, want %.5g ± %.2g", what, got, want, tolerance)
	}
}

// countRatio is the length of an encoder's count in a model, over its true length on the ground.
func countRatio(m control.Model, truth sim.Chassis) float64 {
	truly := (1 - truth.Left.Slip) * math.Pi * float64(truth.Sprocket) / truth.CountsPerTurn
	return float64(m.Left.PerCount+m.Right.PerCount) / 2 / truly
}

func TestTheProcedureFindsTheChassis(t *testing.T) {
	t.Parallel()
	for _, number := range []uint64{11, 12} {
		t.Run(fmt.Sprint(number), func(t *testing.T) {
			outcome, err := newBench(t, number).run(t.Context())
			must(t, err)
			c, truth := outcome.Calibration, sim.Numbered(number)
			m, grip := c.Model, 1-truth.Left.Slip
			near(t, "the gyro's bias", c.GyroBias, truth.GyroBias, 0.03*degree)
			near(t, "the gyro's scale", m.GyroScale, truth.GyroScale, 0.003)
			near(t, "the width", float64(m.Width)/(truth.Skid*float64(truth.Spacing)), 1, 0.02)
			near(t, "a count", countRatio(m, truth), 1, 0.01)
			near(t, "the scrub", m.Scrub, truth.Scrub, 0.15)
			near(t, "the delay", m.Delay.Seconds(), truth.Delay.Seconds(), 0.006)
			motors := []sim.Motor{truth.Left.Forward, truth.Left.Back, truth.Right.Forward, truth.Right.Back}
			for i, want := range motors {
				got := []control.Motor{m.Left.Forward, m.Left.Back, m.Right.Forward, m.Right.Back}[i]
				near(t, "a dead band", got.DeadBand, want.DeadBand, 0.25)
				near(t, "a kS", got.KS, want.KS, 0.15)
				near(t, "a kV", got.KV*grip/want.KV, 1, 0.04)
				near(t, "a kA", got.KA*grip/want.KA, 1, 0.15)
			}
			if !c.Simulated {
				t.Error("the calibration passes for a real tank's")
			}
		})
	}
}

// clumsy is a person whose answers a test can spoil.
type clumsy struct {
	measure.Surveyor
	asked   int
	misread func(question int, truly hal.Metres) hal.Metres
	atWork  func()
}

func (c *clumsy) Distance(ctx context.Context, again bool) (hal.Metres, error) {
	truly, err := c.Surveyor.Distance(ctx, again)
	c.asked++
	if c.atWork != nil {
		c.atWork()
	}
	if c.misread != nil {
		truly = c.misread(c.asked, truly)
	}
	return truly, err
}

func (b *bench) misreads(by hal.Metres, questions ...int) {
	b.person = &clumsy{Surveyor: b.person, misread: func(question int, truly hal.Metres) hal.Metres {
		for _, wrong := range questions {
			if question == wrong {
				return truly + by
			}
		}
		return truly
	}}
}

// askew lines the tank up with the wrong line.
type askew struct {
	measure.Surveyor
	bench *bench
}

func (a askew) LineUp(ctx context.Context) (hal.Pose, error) {
	_, err := a.Surveyor.LineUp(ctx)
	a.bench.World.Truth.Twist(170*degree, time.Second)
	for range 150 {
		err = errors.Join(err, a.bench.NextStep(ctx))
	}
	return hal.Pose{}, err
}

func TestWhatCannotBeTrustedIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	const noEncoders = "encoders.enabled=false"
	bump := func(stage int, since time.Duration) func(*bench) {
		return func(b *bench) { b.at(stage, since, func() { b.World.Truth.Twist(25*degree, 200*time.Millisecond) }) }
	}
	for name, c := range map[string]struct {
		sets  []string
		spoil func(*bench)
		cause string
	}{
		"a bump at rest":   {nil, bump(1, 2*time.Second), "bumped while it stood still"},
		"a bump in a spin": {nil, bump(3, 3*time.Second), "bumped, caught or slipped in the long spin"},
		"a bump in a dash": {nil, bump(6, 500*time.Millisecond), "bumped, caught or slipped in the dash"},
		"a bump without encoders": {
			[]string{noEncoders}, bump(6, 500*time.Millisecond), "bumped, caught or slipped in the dash",
		},
		"a bump in the check":  {nil, bump(7, 6*time.Second), "bumped, caught or slipped in the check drive"},
		"a wrong tape, twice":  {nil, func(b *bench) { b.misreads(0.3, 2, 3) }, "the tape says"},
		"tapes that disagree":  {nil, func(b *bench) { b.misreads(0.07, 3) }, "taped distances disagree"},
		"a failed check drive": {nil, func(b *bench) { b.misreads(0.2, 4, 5) }, "the check drive ended"},
		"not lined up":         {nil, func(b *bench) { b.person = askew{b.person, b} }, "line the tank up"},
		"implausible counts": {nil, func(b *bench) {
			b.Model.Left.PerCount *= 3
			b.Model.Right.PerCount *= 3
		}, "encoders.counts_per_turn"},
		"a track that keeps catching": {nil, func(b *bench) {
			b.during = func(stage int, since time.Duration) {
				// A catch that stopped the tank dead would be a collision, so this one only drags.
				var ground sim.Ground
				if (stage == 4 || stage == 6) && since%(600*time.Millisecond) > 300*time.Millisecond {
					ground.Strips = []sim.Strip{{From: -9, To: 9, Drag: 0.7}}
				}
				b.World.Truth.Lay(ground)
			}
		}, "explains only"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, 0, c.sets...)
			c.spoil(b)
			_, err := b.run(t.Context())
			if !errors.Is(err, measure.ErrRefused) || !strings.Contains(err.Error(), c.cause) {
				t.Errorf("got %v, want a refusal with %q", err, c.cause)
			}
		})
	}
}

func TestOneSlipOfTheFingerIsAskedAgain(t *testing.T) {
	t.Parallel()
	b := newBench(t, 0)
	b.misreads(0.5, 2)
	outcome, err := b.run(t.Context())
	must(t, err)
	near(t, "the width", outcome.Calibration.Model.Width, 0.225, 0.003)
}

func TestTheTankIsDisarmedWhileAPersonIsNearIt(t *testing.T) {
	t.Parallel()
	b := newBench(t, 0)
	person := &clumsy{Surveyor: b.person, atWork: func() {
		if s := b.Latest(); s.State.Armed || s.Outputs.Powered {
			t.Errorf("at %v the tank is live", s.Readings.Now)
		}
	}}
	b.person = person
	_, err := b.run(t.Context())
	must(t, err)
	if person.asked != 4 {
		t.Errorf("asked for %d distances, want three lines and the check", person.asked)
	}
}

func TestItCanBeStoppedInEveryStage(t *testing.T) {
	t.Parallel()
	for stage := 1; stage <= 7; stage++ {
		t.Run(fmt.Sprint(stage), func(t *testing.T) {
			b := newBench(t, 0)
			var stopped time.Duration
			b.at(stage, time.Duration(stage)*330*time.Millisecond, func() {
				stopped = b.Latest().Readings.Now
				if stage%2 == 0 {
					b.Stop(control.StopCommand)
				} else {
					b.World.Truth.Press(true)
				}
			})
			_, err := b.run(t.Context())
			left, right := b.World.Truth.Duties()
			took := b.Latest().Readings.Now - stopped
			if err == nil || left != 0 || right != 0 || took > 50*time.Millisecond {
				t.Errorf("ended %v after the stop, with %v and duties %v and %v", took, err, left, right)
			}
		})
	}
}

func TestATankThatIsHeldStopsTheCalibration(t *testing.T) {
	t.Parallel()
	b := newBench(t, 0)
	b.World.Truth.Hold(true)
	if _, err := b.run(t.Context()); err == nil || b.Latest().Readings.Now > 12*time.Second {
		t.Errorf("got %v at %v", err, b.Latest().Readings.Now)
	}
}

// These are beyond the numbered chassis, and the controller is not told how fast they are.
func TestUnusualTanks(t *testing.T) {
	t.Parallel()
	for name, sets := range map[string][]string{
		"fast":            {"tank.top_speed=1.2 m/s"},
		"slow":            {"tank.top_speed=0.15 m/s"},
		"coarse encoders": {"encoders.counts_per_turn=40"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, 0, sets...)
			if name == "fast" || name == "slow" {
				b.Model = newBench(t, 0).Model
				b.Remodel(b.Model)
			}
			var reach hal.Metres
			b.during = func(int, time.Duration) {
				at := b.World.Truth.Pose()
				reach = max(reach, at.X, -at.X, at.Y, -at.Y)
			}
			outcome, err := b.run(t.Context())
			must(t, err)
			near(t, "the reach", reach, 0, 0.75-0.16)
			near(t, "the width", outcome.Calibration.Model.Width, 0.225, 0.015)
			near(t, "the gap", outcome.Check.Gap, 0, 0.03)
		})
	}
}
