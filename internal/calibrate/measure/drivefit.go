package measure

import (
	"math"
	"time"

	"tankd/calibration"
	"tankd/control"
	"tankd/hal"
)

// tapeError is how well a person reads a tape, in metres.
const tapeError = 0.002

// motorParams holds a motor's figures as logarithms, which keeps them positive and makes their errors relative.
type motorParams struct{ kS, kV, timeConstant, stiction float64 }

// driveFit fits the controller's own motor model to runs, be they one motor's log or a whole tank's.
type driveFit struct {
	// common is what all motors share, and own how each differs: left forward, left back, right forward, right back.
	common       motorParams
	own          [4]motorParams
	scrub, width float64 // logarithms
	delay        float64 // in tenths of a second
	// rest holds whatever a fit of the motors leaves alone.
	rest control.Model
}

// fitOptions is what a fit may change, beyond the delay and the figures that all motors share.
type fitOptions struct {
	// guess is how far the starting figures may be out, as the logarithm of a factor.
	guess        float64
	scrub, width bool
	// eachSpeed frees each motor's own kS and kV, and eachStart its time constant and dead band.
	eachSpeed, eachStart bool
	// usualLag keeps the time constant and the delay as they started.
	usualLag bool
}

func newDriveFit(guess control.Model) *driveFit {
	const leastVolts = 0.05 // a logarithm cannot climb from zero
	m := guess.Left.Forward
	kS := max(float64(m.KS), leastVolts)
	return &driveFit{
		common: motorParams{
			kS: math.Log(kS), kV: math.Log(m.KV), timeConstant: math.Log(m.KA / m.KV),
			stiction: math.Log(max(1, float64(m.DeadBand)/kS)),
		},
		scrub: math.Log(max(float64(guess.Scrub), leastVolts)),
		width: math.Log(float64(guess.Width)),
		delay: guess.Delay.Seconds() * 10,
		rest:  guess,
	}
}

func (f *driveFit) model() control.Model {
	m := f.rest
	for i, motor := range motors(&m) {
		own := f.own[i]
		kS, kV := math.Exp(f.common.kS+own.kS), math.Exp(f.common.kV+own.kV)
		*motor = control.Motor{
			KS: hal.Volts(kS), KV: kV, KA: kV * math.Exp(f.common.timeConstant+own.timeConstant),
			DeadBand: hal.Volts(kS * math.Exp(max(0, f.common.stiction+own.stiction))),
		}
	}
	m.Scrub, m.Width = hal.Volts(math.Exp(f.scrub)), hal.Metres(math.Exp(f.width))
	m.Delay = seconds(max(-0.05, min(f.delay/10, 0.5)))
	return m
}

func motors(m *control.Model) [4]*control.Motor {
	return [4]*control.Motor{&m.Left.Forward, &m.Left.Back, &m.Right.Forward, &m.Right.Back}
}

func topSpeed(m control.Model) hal.MetresPerSecond { return speedAt(m, 1) }

func speedAt(m control.Model, duty hal.Duty) hal.MetresPerSecond {
	m.Supply *= hal.Volts(duty)
	return calibration.Calibration{Model: m}.TopSpeed()
}

func timeConstant(m control.Model) float64 { return m.Left.Forward.KA / m.Left.Forward.KV }

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// unknowns lists what is sought, starting with the common kS, kV and time constant.
func (f *driveFit) unknowns(free fitOptions) []unknown {
	// A track breaks free at one step or the next, so only a wide step shows what stiction does.
	const wide = 0.08
	usual := newDriveFit(f.rest)
	lag := 1.0
	if free.usualLag {
		lag = 1e-4
	}
	list := []unknown{
		{&f.common.kS, usual.common.kS, 2 * free.guess, 1e-2},
		{&f.common.kV, usual.common.kV, free.guess, 1e-2},
		{&f.common.timeConstant, usual.common.timeConstant, 2 * free.guess * lag, 1e-2},
		{&f.common.stiction, usual.common.stiction, 0.2, wide},
		{&f.delay, usual.delay, 0.5 * lag, 1e-2},
	}
	if free.scrub {
		list = append(list, unknown{&f.scrub, usual.scrub, 3 * free.guess, 1e-2})
	}
	if free.width {
		list = append(list, unknown{&f.width, usual.width, free.guess, 1e-2})
	}
	// Two motors of one make differ by about a tenth, and so do the two directions of one.
	const alike = 0.07 // from their mean
	for i := range f.own {
		own := &f.own[i]
		if free.eachSpeed {
			list = append(list, unknown{&own.kS, 0, alike, 1e-2}, unknown{&own.kV, 0, alike, 1e-2})
		}
		if free.eachStart {
			list = append(list, unknown{&own.timeConstant, 0, alike, 1e-2}, unknown{&own.stiction, 0, alike, wide})
		}
	}
	return list
}

// fit moves the figures to where replaying the runs best gives what was seen. It returns the relative standard errors
// of the common figures.
func (f *driveFit) fit(runs []*run, free fitOptions) motorParams {
	// Friction wanders by some 5%, and takes the speed with it. There is more of it in a turn than on a straight.
	const wander = 0.035 // of the mean of two tracks
	m := f.model()
	motor := m.Left.Forward
	straight, turning := float64(motor.KS)/motor.KV, float64(motor.KS+m.Scrub/2)/motor.KV
	p := problem{unknowns: f.unknowns(free), leastNoise: wander * turning}
	for _, r := range runs {
		for _, s := range r.seen {
			// Observations less than about a second apart repeat each other's error.
			e := evidence{weight: math.Sqrt(s.to - s.from)}
			if s.taped {
				const slip = 0.008
				e.noise = math.Hypot(wander*straight, slip*s.mean) + tapeError/(s.to-s.from)
			}
			p.evidence = append(p.evidence, e)
		}
	}
	// A fixed arm turns rates into track speeds. The fitted one would shrink to make the residuals small.
	arm := math.Exp(f.width) / 2
	p.residuals = func(into []float64) {
		model, n := f.model(), 0
		for _, r := range runs {
			r.replay(&model)
			for i := range r.seen {
				s := &r.seen[i]
				into[n] = r.expected(s, &model) - s.mean
				if s.quantity == turnRate {
					into[n] *= arm
				}
				n++
			}
		}
	}
	errs := p.solve()
	return motorParams{kS: errs[0], kV: errs[1], timeConstant: errs[2], stiction: errs[3]}
}
