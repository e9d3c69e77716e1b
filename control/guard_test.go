package control_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tankd/control"
	"tankd/hal"
)

func wantRefusal(t *testing.T, b *bench, want control.Cause) {
	t.Helper()
	if err := b.Arm(); !errors.Is(err, want) {
		t.Errorf("arming gave %v, want %s", err, string(want))
	}
}

// steady is a plan that goes on for as long as any test needs.
func steady(metresPerSecond hal.Metres, radiansPerSecond hal.Radians) control.Plan {
	return control.Plan{
		To:    hal.Pose{X: 100 * metresPerSecond, Heading: 100 * radiansPerSecond},
		Lasts: 100 * time.Second,
		Last:  true,
	}
}

var (
	straight = []control.Plan{steady(0.2, 0), steady(-0.1, 0)}
	spinning = []control.Plan{steady(0, 0.8), steady(0, -0.5)}
	anyWay   = slices.Concat(straight, spinning)
)

// from alters the readings from now on. It is given the last sound ones too.
func from(alter func(r, sound *control.Readings)) func(*bench) {
	return func(b *bench) {
		sound := b.readings
		b.tamper = func(r *control.Readings) { alter(r, &sound) }
	}
}

// slowIMU has the timing of a stock Waveshare base.
var slowIMU = fitting{reportPeriod: 20 * time.Millisecond, imuPeriod: 70 * time.Millisecond}

func staleIMU(r, sound *control.Readings) {
	r.Rotation, r.Acceleration = sound.Rotation, sound.Acceleration
}

func oneOf(causes ...control.Cause) []control.Cause { return causes }

var faults = []struct {
	name   string
	fit    fitting
	plans  []control.Plan
	inject func(*bench)
	within int // milliseconds
	want   []control.Cause
}{
	{"stop command", fitting{}, anyWay, func(b *bench) { b.Stop(control.StopCommand) }, 10, oneOf(control.StopCommand)},
	{
		"stop button",
		fitting{},
		anyWay,
		from(func(r, _ *control.Readings) { r.StopPressed = true }),
		10,
		oneOf(control.StopButton),
	},
	{
		"NaN reading",
		fitting{},
		anyWay,
		from(func(r, _ *control.Readings) { r.Rotation.Turned = hal.Radians(math.NaN()) }),
		10,
		oneOf(control.NonFinite),
	},
	{
		"infinite plan",
		fitting{},
		anyWay,
		func(b *bench) { b.Follow(steady(hal.Metres(math.Inf(1)), 0)) },
		10,
		oneOf(control.NonFinite),
	},
	{
		"NaN placing",
		fitting{},
		anyWay,
		func(b *bench) { b.Place(hal.Pose{Y: hal.Metres(math.NaN())}) },
		10,
		oneOf(control.NonFinite),
	},
	{
		"NaN fix",
		fitting{},
		anyWay,
		func(b *bench) { b.Correct(control.Fix{Uncertainty: hal.Metres(math.NaN())}) },
		10,
		oneOf(control.NonFinite),
	},
	{
		"NaN room",
		fitting{},
		anyWay,
		from(func(r, _ *control.Readings) { r.Room = control.Room{Limited: true, Ahead: hal.Metres(math.NaN())} }),
		10,
		oneOf(control.NonFinite),
	},
	{"overflow", fitting{}, anyWay, func(b *bench) {
		b.Follow(
			control.Plan{From: hal.Pose{X: -math.MaxFloat64}, To: hal.Pose{X: math.MaxFloat64}, Lasts: time.Second},
		)
	}, 10, oneOf(control.NonFinite)},
	{
		"stale gyro",
		fitting{},
		anyWay,
		from(func(r, sound *control.Readings) { r.Rotation = sound.Rotation }),
		90,
		oneOf(control.GyroStale),
	},
	{
		"stale slow gyro",
		fitting{reportPeriod: 50 * time.Millisecond},
		anyWay,
		from(func(r, sound *control.Readings) { r.Rotation = sound.Rotation }),
		150,
		oneOf(control.GyroStale),
	},
	{
		"stale encoders",
		fitting{},
		anyWay,
		from(func(r, sound *control.Readings) { r.Travel = sound.Travel }),
		90,
		oneOf(control.EncodersStale),
	},
	{
		"stale battery",
		fitting{},
		anyWay,
		from(func(r, sound *control.Readings) { r.Supply = sound.Supply }),
		1000,
		oneOf(control.BatteryStale),
	},
	{
		"dead bus",
		fitting{},
		anyWay,
		from(func(r, _ *control.Readings) { r.WriteFailed = true }),
		80,
		oneOf(control.OutputFailed),
	},
	{"stale stock IMU", slowIMU, anyWay, from(staleIMU), 300, oneOf(control.GyroStale)},
	{"tipped", fitting{}, anyWay, func(b *bench) { b.tank.Tip(70 * degree) }, 80, oneOf(control.Tipped)},
	{
		"paused",
		fitting{},
		anyWay,
		func(b *bench) { b.tank.Advance(300 * time.Millisecond) },
		310,
		oneOf(control.Overrun),
	},
	{"held", fitting{}, anyWay, func(b *bench) { b.tank.Hold(true) }, 500, oneOf(control.Stalled)},
	{
		"held creeping",
		fitting{},
		[]control.Plan{steady(0.02, 0), steady(0, 0.1)},
		func(b *bench) { b.tank.Hold(true) },
		500,
		oneOf(control.Stalled),
	},
	{
		"held without encoders",
		fitting{gyroAlone: true},
		spinning,
		func(b *bench) { b.tank.Hold(true) },
		500,
		oneOf(control.Stalled),
	},
	{
		"dead left encoder",
		fitting{},
		anyWay,
		from(func(r, sound *control.Readings) { r.Travel.Left = sound.Travel.Left }),
		500,
		oneOf(control.EncoderDead),
	},
	{
		"dead right encoder",
		fitting{},
		anyWay,
		from(func(r, sound *control.Readings) { r.Travel.Right = sound.Travel.Right }),
		500,
		oneOf(control.EncoderDead),
	},
	{"dead encoders", fitting{}, anyWay, from(func(r, sound *control.Readings) {
		r.Travel.Left, r.Travel.Right = sound.Travel.Left, sound.Travel.Right
	}), 500, oneOf(control.Stalled, control.EncoderDead)},
	{
		"reversed encoder",
		fitting{},
		anyWay,
		from(func(r, sound *control.Readings) { r.Travel.Left = 2*sound.Travel.Left - r.Travel.Left }),
		500,
		oneOf(control.EncoderReversed),
	},
	{"reversed gyro", fitting{}, spinning, from(reverseGyro), 500, oneOf(control.GyroReversed)},
	{"reversed gyro alone", fitting{gyroAlone: true}, spinning, from(reverseGyro), 500, oneOf(control.GyroReversed)},
	{"dead gyro", fitting{}, spinning, from(deadenGyro), 500, oneOf(control.GyroDead)},
	{"dead gyro alone", fitting{gyroAlone: true}, spinning, from(deadenGyro), 500, oneOf(control.Stalled)},
}

// scaleGyro gives what the default chassis's gyro would read had it had another scale since the sound readings.
func scaleGyro(r, sound *control.Readings, scale float64) {
	const bias = 1.122 * degree
	drift := hal.Radians(bias * (r.Rotation.At - sound.Rotation.At).Seconds())
	r.Rotation.Turned = sound.Rotation.Turned + drift + hal.Radians(
		scale,
	)*(r.Rotation.Turned-sound.Rotation.Turned-drift)
	r.Rotation.Rate = bias + hal.RadiansPerSecond(scale)*(r.Rotation.Rate-bias)
}

func reverseGyro(r, sound *control.Readings) {
	scaleGyro(r, sound, -1)
}

func deadenGyro(r, sound *control.Readings) {
	scaleGyro(r, sound, 0)
}

func TestFaultsRemovePowerInTimeAndLatch(t *testing.T) {
	for _, fault := range faults {
		t.Run(fault.name, func(t *testing.T) {
			var worst time.Duration
			for _, plan := range fault.plans {
				// The fault comes at the start of the drive, while it gathers speed, and once it is steady.
				for i, after := range []time.Duration{0, 70 * time.Millisecond, time.Second, 1530 * time.Millisecond} {
					fault.fit.seed = uint64(i)
					b := armedBench(t, fault.fit)
					b.Follow(plan)
					b.run(after)
					began := b.readings.Now
					fault.inject(b)
					for b.step(); b.outputs.Powered && b.readings.Now-began < 5*time.Second; {
						b.step()
					}
					worst = max(worst, b.readings.Now-began)
					if got := b.State().Stopped; !slices.Contains(fault.want, got) {
						t.Errorf("to %+v, after %v: stopped by %q", plan.To, after, string(got))
					}

					b.tamper = nil
					b.Follow(plan)
					b.run(time.Second)
					if b.outputs != (control.Outputs{}) {
						t.Fatalf("power came back by itself: %+v", b.outputs)
					}
				}
			}
			t.Logf("at worst %v", worst)
			if worst > time.Duration(fault.within)*time.Millisecond {
				t.Errorf("took %v, want %d ms", worst, fault.within)
			}
		})
	}
}

func TestGlitchesAreRiddenOut(t *testing.T) {
	b := armedBench(t, fitting{})
	var stale control.Readings
	b.tamper = func(r *control.Readings) {
		if r.Now%(200*time.Millisecond) < 150*time.Millisecond {
			stale = *r
			return
		}
		r.Rotation, r.Travel, r.WriteFailed = stale.Rotation, stale.Travel, true
		r.Rotation.Tilt = 1.5
	}
	b.step()
	goal := b.do(b.model.Move(b.do(b.model.Turn(hal.Pose{}, 1, 1)), 1, 1))
	if state := b.State(); !state.Armed || apart(b.tank.Pose(), goal) > 0.04 {
		t.Errorf("%+v, at %+v", state, b.tank.Pose())
	}
}

func TestALatePlanBrakesThenStops(t *testing.T) {
	b := armedBench(t, fitting{})
	b.Follow(control.Plan{To: hal.Pose{X: 0.4}, Lasts: 2 * time.Second, Linger: 300 * time.Millisecond})
	b.run(2030 * time.Millisecond)
	if b.outputs.Left >= 0 {
		t.Errorf("not braking: %+v", b.outputs)
	}
	b.run(280 * time.Millisecond)
	if b.outputs.Powered || b.State().Stopped != control.PlanLate || b.tank.Pose().X > 0.41 {
		t.Errorf("%+v, %+v", b.outputs, b.State())
	}
}

func TestALastPlanExpiresWithoutAFault(t *testing.T) {
	b := armedBench(t, fitting{})
	b.Follow(control.Plan{OpenLoop: true, Left: 3, Right: 0.5, Lasts: 300 * time.Millisecond, Last: true})
	b.run(300 * time.Millisecond)
	if b.outputs.Left != 1 || b.outputs.Right != 0.5 {
		t.Errorf("before its end: %+v", b.outputs)
	}
	b.step()
	if b.outputs.Powered || !b.State().Armed {
		t.Errorf("after its end: %+v, %+v", b.outputs, b.State())
	}
}

func TestFlatBatteryStopsAndASagDoesNot(t *testing.T) {
	b := armedBench(t, fitting{})
	b.tamper = func(r *control.Readings) {
		if r.Now%(5*time.Second) < time.Second {
			r.Supply.Voltage = 6
		}
	}
	b.run(time.Minute)
	if !b.State().Armed {
		t.Errorf("a sag stopped it: %+v", b.State())
	}
	b.tamper = nil
	b.tank.SetCharge(0.02)
	b.run(10 * time.Second)
	if b.State().Stopped != control.BatteryFlat {
		t.Errorf("a flat battery did not: %+v", b.State())
	}
	wantRefusal(t, b, control.BatteryFlat)
}

func TestTimeLimitCountsFromArming(t *testing.T) {
	b := armedBench(t, fitting{change: func(s *control.Setup) { s.TimeLimit = 5 * time.Second }})
	for range 2 {
		b.run(3 * time.Second)
		if err := b.Arm(); err != nil { // arming an armed tank gains no time
			t.Fatal(err)
		}
		b.run(1990 * time.Millisecond)
		if !b.State().Armed {
			t.Errorf("stopped early: %+v", b.State())
		}
		b.step()
		if b.State().Stopped != control.TimeLimit {
			t.Errorf("not stopped: %+v", b.State())
		}
		if err := b.Arm(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestArmingIsRefusedWithTheCauseAndForgetsOldPlans(t *testing.T) {
	b := newBench(t, fitting{})
	wantRefusal(t, b, control.NotStill)
	b.tamper = func(r *control.Readings) { r.StopPressed = true }
	b.run(3 * time.Second)
	wantRefusal(t, b, control.StopButton)

	b.tamper = nil
	b.step()
	b.Follow(steady(0.2, 0))
	if err := b.Arm(); err != nil {
		t.Fatal(err)
	}
	b.run(time.Second)
	if b.outputs.Powered {
		t.Error("a plan from before arming moved the tank")
	}
}

// Whatever is read or ordered, there is power only between a successful Arm and the next stop, and it is in range.
func TestNoInputLetsPowerThroughWhileDisarmed(t *testing.T) {
	number := rapid.OneOf(
		rapid.Float64Range(-2, 2),
		rapid.Float64(),
		rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}),
	)
	span := rapid.Map(
		rapid.Int64Range(-50, 400),
		func(ms int64) time.Duration { return time.Duration(ms) * time.Millisecond },
	)
	pose := rapid.Custom(func(r *rapid.T) hal.Pose {
		return hal.Pose{X: hal.Metres(number.Draw(r, "x")), Heading: hal.Radians(number.Draw(r, "heading"))}
	})
	rapid.Check(t, func(r *rapid.T) {
		b := newBench(t, fitting{change: func(s *control.Setup) { s.TriggerPulse = time.Second }})
		b.run(2200 * time.Millisecond)
		allowed := false
		r.Repeat(map[string]func(*rapid.T){
			"arm":   func(*rapid.T) { allowed = b.Arm() == nil },
			"stop":  func(*rapid.T) { b.Stop(control.StopCommand); allowed = false },
			"place": func(r *rapid.T) { b.Place(pose.Draw(r, "pose")) },
			"fix": func(r *rapid.T) {
				b.Correct(control.Fix{Pose: pose.Draw(r, "pose"), Uncertainty: hal.Metres(number.Draw(r, "doubt"))})
			},
			"crowd": func(r *rapid.T) {
				b.readings.Room = control.Room{
					Limited: rapid.Bool().Draw(r, "limited"),
					Ahead:   hal.Metres(number.Draw(r, "ahead")),
					Left:    hal.Radians(number.Draw(r, "left")),
				}
			},
			"drive": func(*rapid.T) { b.Follow(steady(0.1, 0.1)) },
			"follow": func(r *rapid.T) {
				b.Follow(control.Plan{
					From: pose.Draw(r, "from"), To: pose.Draw(r, "to"),
					Lasts: span.Draw(r, "lasts"), Ramp: span.Draw(r, "ramp"), Linger: span.Draw(r, "linger"),
					Last: rapid.Bool().Draw(r, "last"), OpenLoop: rapid.Bool().Draw(r, "open"), Fire: true,
					Left: hal.Duty(number.Draw(r, "left")), Gun: hal.Radians(number.Draw(r, "gun")),
				})
			},
			"misread": func(r *rapid.T) {
				turned, volts := hal.Radians(number.Draw(r, "turned")), hal.Volts(number.Draw(r, "volts"))
				shift, counts := span.Draw(r, "shift"), hal.Counts(rapid.Int64().Draw(r, "counts"))
				b.tamper = func(readings *control.Readings) {
					readings.Now += shift
					readings.Rotation.Turned += turned
					readings.Supply.Voltage += volts
					readings.Travel.Left = counts
					b.tamper = nil
				}
			},
			"": func(r *rapid.T) {
				b.step()
				allowed = allowed && b.State().Armed
				if !allowed && (b.outputs != control.Outputs{} || b.State().Armed) {
					r.Fatalf("disarmed, yet %+v", b.outputs)
				}
				if !(math.Abs(float64(b.outputs.Left)) <= 1 && math.Abs(float64(b.outputs.Right)) <= 1) {
					r.Fatalf("out of range: %+v", b.outputs)
				}
			},
		})
	})
}
