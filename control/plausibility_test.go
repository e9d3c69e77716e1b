package control_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tankd/control"
	"tankd/hal"
)

// corner is ahead 1 m, right 90 degrees, ahead 50 cm.
func corner(model control.Model) []control.Plan {
	first := model.Move(hal.Pose{}, 1, 1)
	turn := model.Turn(first.To, -90*degree, 1)
	return []control.Plan{first, turn, model.Move(turn.To, 0.5, 1)}
}

// corruption is one way in which a sample can go wrong.
type corruption struct {
	name string
	// takenAt is the time of the sensor's sample, which tells one from the next.
	takenAt func(*control.Readings) *time.Duration
	spoil   func(r *control.Readings, by float64)
	// lasting says that the error stays in the driver's running total.
	lasting bool
	cause   control.Cause
}

func gyroAt(r *control.Readings) *time.Duration   { return &r.Rotation.At }
func accelAt(r *control.Readings) *time.Duration  { return &r.Acceleration.At }
func travelAt(r *control.Readings) *time.Duration { return &r.Travel.At }
func supplyAt(r *control.Readings) *time.Duration { return &r.Supply.At }

func addTurn(r *control.Readings, by float64)   { r.Rotation.Turned += hal.Radians(by) }
func addCounts(r *control.Readings, by float64) { r.Travel.Left += hal.Counts(clampToInt(1e4 * by)) }
func addGained(r *control.Readings, by float64) { r.Acceleration.GainedX += hal.MetresPerSecond(by) }

func clampToInt(x float64) int64 {
	if math.IsNaN(x) {
		return 1 << 32
	}
	return int64(max(-1e18, min(x, 1e18)))
}

func shiftTime(at func(*control.Readings) *time.Duration) func(*control.Readings, float64) {
	return func(r *control.Readings, by float64) { *at(r) += time.Duration(clampToInt(by * 1e9)) }
}

var corruptions = []corruption{
	{
		"rate",
		gyroAt,
		func(r *control.Readings, by float64) { r.Rotation.Rate += hal.RadiansPerSecond(by) },
		false,
		control.GyroWild,
	},
	{"angle", gyroAt, addTurn, false, control.GyroWild},
	{"angle for good", gyroAt, addTurn, true, control.GyroWild},
	{
		"tilt",
		gyroAt,
		func(r *control.Readings, by float64) { r.Rotation.Tilt += hal.Radians(by) },
		false,
		control.GyroWild,
	},
	{"gyro's time", gyroAt, shiftTime(gyroAt), false, control.GyroWild},
	{
		"acceleration",
		accelAt,
		func(r *control.Readings, by float64) { r.Acceleration.Y += hal.MetresPerSecondSquared(by) },
		false,
		control.GyroWild,
	},
	{"speed gained", accelAt, addGained, false, control.GyroWild},
	{"speed gained for good", accelAt, addGained, true, control.GyroWild},
	{"accelerometer's time", accelAt, shiftTime(accelAt), false, control.GyroWild},
	{"counts", travelAt, addCounts, false, control.EncoderWild},
	{"counts for good", travelAt, addCounts, true, control.EncoderWild},
	{"encoders' time", travelAt, shiftTime(travelAt), false, control.EncoderWild},
	{
		"voltage",
		supplyAt,
		func(r *control.Readings, by float64) { r.Supply.Voltage += hal.Volts(by) },
		false,
		control.BatteryWild,
	},
	{"battery's time", supplyAt, shiftTime(supplyAt), false, control.BatteryWild},
}

// spoilOnce corrupts the first new sample after a time, for as long as that is the newest.
func (c corruption) spoilOnce(after time.Duration, by float64) func(*control.Readings) {
	var spoilt time.Duration
	return func(r *control.Readings) {
		takenAt := *c.takenAt(r)
		if spoilt == 0 && takenAt >= after {
			spoilt = takenAt
		}
		if spoilt != 0 && (takenAt == spoilt || c.lasting) {
			c.spoil(r, by)
		}
	}
}

// integratedSpike is a wild rate that a driver has already added to its angle: half on arrival, and half with the
// next sample.
func integratedSpike(after, period time.Duration, rate float64) func(*control.Readings) {
	var spoilt time.Duration
	return func(r *control.Readings) {
		if spoilt == 0 && r.Rotation.At >= after {
			spoilt = r.Rotation.At
		}
		if r.Rotation.At == spoilt && spoilt != 0 {
			r.Rotation.Rate += hal.RadiansPerSecond(rate)
			addTurn(r, rate*period.Seconds()/2)
		} else if spoilt != 0 {
			addTurn(r, rate*period.Seconds())
		}
	}
}

func TestWhateverOneSampleHoldsTheTankKeepsToItsPlanOrSaysWhy(t *testing.T) {
	// Moderate errors are the hardest to notice, so each order of magnitude is as likely as any other.
	sizes := rapid.Custom(func(r *rapid.T) float64 {
		return math.Pow(
			10,
			rapid.Float64Range(-2.5, 2).Draw(r, "exponent"),
		) * rapid.SampledFrom(
			[]float64{-1, 1},
		).Draw(
			r,
			"sign",
		)
	})
	values := rapid.OneOf(sizes, sizes, rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), 1164000}))
	fittings := rapid.SampledFrom(
		[]fitting{{}, {gyroAlone: true}, slowIMU},
	)
	rapid.Check(t, func(r *rapid.T) {
		fit := fittings.Draw(r, "fitting")
		fit.seed = rapid.Uint64Range(0, 99).Draw(r, "seed")
		b := armedBench(t, fit)
		after := b.readings.Now + time.Duration(rapid.IntRange(0, 11000).Draw(r, "milliseconds"))*time.Millisecond
		value := values.Draw(r, "value")
		b.tamper = integratedSpike(after, max(fit.imuPeriod, control.Period), value)
		var mayStopBy []control.Cause
		if math.IsNaN(value) || math.IsInf(value, 0) {
			mayStopBy = append(mayStopBy, control.NonFinite)
		}
		if which := rapid.IntRange(0, len(corruptions)).Draw(r, "corruption"); which < len(corruptions) {
			r.Log(corruptions[which].name)
			b.tamper = corruptions[which].spoilOnce(after, value)
		}
		if math.Abs(value) > 1e8 { // a driver's total may never recover from that
			mayStopBy = append(mayStopBy, control.GyroWild)
		}

		for _, plan := range corner(b.model) {
			for b.Follow(plan); b.State().Following; {
				b.step()
				if off := apart(b.tank.Pose(), b.State().Target); off > 0.1 {
					r.Fatalf("%.0f mm from its plan", 1000*off)
				}
			}
		}
		if why := b.State().Stopped; why != "" && !slices.Contains(mayStopBy, why) {
			r.Fatalf("stopped by %q", string(why))
		}
	})
}

func TestALoneWildValueIsDroppedAndCounted(t *testing.T) {
	for _, c := range corruptions {
		b := armedBench(t, fitting{})
		b.tamper = c.spoilOnce(b.readings.Now+time.Second, 1<<32/1e4)
		goal := b.do(b.model.Move(hal.Pose{}, 0.4, 1))
		state := b.State()
		if !state.Armed || apart(b.tank.Pose(), goal) > 0.01 || state.Dropped < 1 || state.Dropped > 2 {
			t.Errorf("%s: at %+v, %+v", c.name, b.tank.Pose(), state)
		}
	}
}

func TestFaultsOfARunOfWildValues(t *testing.T) {
	for _, c := range corruptions {
		b := armedBench(t, fitting{})
		b.Follow(steady(0.2, 0))
		b.run(time.Second)
		by := 1000.0
		b.tamper = func(r *control.Readings) {
			by += 1000
			c.spoil(r, by)
		}
		if took := b.untilStopped(); b.State().Stopped != c.cause || took > 30*time.Millisecond {
			t.Errorf("%s: stopped by %q after %v", c.name, string(b.State().Stopped), took)
		}
		wantRefusal(t, b, c.cause)

		b.tamper = nil
		b.run(200 * time.Millisecond)
		if err := b.Arm(); err != nil {
			t.Errorf("%s: once the sensor is sound again: %v", c.name, err)
		}
	}
}

func TestSoundReadingsAreNeverDropped(t *testing.T) {
	for n := range uint64(30) {
		b := armedBench(t, fitting{chassis: n, seed: n})
		for _, duty := range []hal.Duty{1, -1} {
			b.do(control.Plan{OpenLoop: true, Left: duty, Right: duty, Lasts: 250 * time.Millisecond, Last: true})
			b.do(control.Plan{OpenLoop: true, Left: -duty, Right: duty, Lasts: 250 * time.Millisecond, Last: true})
		}
		b.tank.Twist(1, 200*time.Millisecond)
		b.run(time.Second)
		if state := b.State(); state.Dropped != 0 || askew(state.Pose, b.tank.Pose()) > 3 {
			t.Errorf("chassis %d: %+v, truly %+v", n, state, b.tank.Pose())
		}
	}
}

func TestCountsThatABusyKernelHeldBackAreBelieved(t *testing.T) {
	b := armedBench(t, fitting{})
	b.Follow(steady(0.3, 0))
	b.run(time.Second)
	from(func(r, sound *control.Readings) {
		r.Travel.Left, r.Travel.Right = sound.Travel.Left, sound.Travel.Right
	})(b)
	b.run(200 * time.Millisecond)
	b.tamper = nil
	b.run(time.Second)
	if state := b.State(); !state.Armed || state.Dropped != 0 || apart(state.Pose, b.tank.Pose()) > 0.015 {
		t.Errorf("%+v, truly %+v", state, b.tank.Pose())
	}
}

func TestFaultsOfAGyroWithAGrosslyWrongScale(t *testing.T) {
	// These are what a chip gives that is left in another of its ranges, or mounted on a steep slant.
	for scale, mostDegrees := range map[float64]float64{0.125: 120, 0.25: 120, 0.36: 200, 2: 45, 4: 45} {
		for _, fit := range []fitting{{}, slowIMU} {
			b := armedBench(t, fit)
			from(func(r, sound *control.Readings) { scaleGyro(r, sound, scale) })(b)
			b.do(b.model.Turn(hal.Pose{}, -90*degree, 1))
			if why := b.State().Stopped; why != control.GyroScale ||
				askew(b.tank.Pose(), hal.Pose{}) > mostDegrees {
				t.Errorf("scale %v, %+v: stopped by %q at %+v", scale, fit, string(why), b.tank.Pose())
			}
		}
	}
}

func TestAGyroMountedAnotherWayUpIsNotATippedTank(t *testing.T) {
	var causes []control.Cause
	for _, after := range []time.Duration{0, time.Second} {
		b := newBench(t, fitting{})
		b.run(after)
		b.tank.Tip(math.Pi)
		b.run(3 * time.Second)
		cause, _ := b.Arm().(control.Cause) //nolint:errorlint // Arm returns the bare cause
		causes = append(causes, cause)
	}
	if !slices.Equal(causes, []control.Cause{control.GyroMounting, control.Tipped}) {
		t.Errorf("from the start, and later: %q", causes)
	}
}

// The property test may not draw the errors that are just too small to be obvious, and just large enough to matter.
func TestModerateErrorsAreDroppedToo(t *testing.T) {
	counts := corruption{takenAt: travelAt, spoil: addCounts, lasting: true}
	for name, tamper := range map[string]func(after time.Duration) func(*control.Readings){
		"a spike of 6 degrees": func(after time.Duration) func(*control.Readings) {
			return integratedSpike(after, slowIMU.imuPeriod, 1.5)
		},
		"6 cm of counts": func(after time.Duration) func(*control.Readings) { return counts.spoilOnce(after, 0.05) },
	} {
		b := armedBench(t, slowIMU)
		b.tamper = tamper(b.readings.Now + time.Second)
		goal := b.do(b.model.Move(hal.Pose{}, 0.6, 1))
		if state := b.State(); state.Dropped != 1 || !state.Armed || apart(b.tank.Pose(), goal) > 0.02 {
			t.Errorf("%s: at %+v, %+v", name, b.tank.Pose(), state)
		}
	}
}

// Such samples bear each other out, so they are no lone spike.
func TestAFewWildRatesInARowCannotTurnATankFarOffCourse(t *testing.T) {
	for _, fit := range []fitting{{}, slowIMU} {
		for _, rate := range []float64{4, -5.5, 8.5, 17} {
			for _, samples := range []int{2, 3, 5} {
				b := armedBench(t, fit)
				period := max(fit.imuPeriod, control.Period)
				from := (b.readings.Now + time.Second).Truncate(period)
				lasts := time.Duration(samples) * period
				b.tamper = func(r *control.Readings) {
					lasted := max(0, min(r.Rotation.At-from, lasts))
					addTurn(r, rate*lasted.Seconds())
					if r.Rotation.At > from && r.Rotation.At <= from+lasts {
						r.Rotation.Rate += hal.RadiansPerSecond(rate)
					}
				}
				b.do(b.model.Move(hal.Pose{}, 0.6, 1))
				if off := askew(b.tank.Pose(), hal.Pose{}); (b.State().Armed && off > 35) || off > 60 {
					t.Errorf("%d samples of %v every %v: %.0f degrees off, %+v", samples, rate, period, off, b.State())
				}
			}
		}
	}
}
