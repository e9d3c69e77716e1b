package measure

import (
	"errors"
	"fmt"
	"math"
	"time"

	"tankd/control"
	"tankd/hal"
)

// MotorRow is one row of a motor's log.
type MotorRow struct {
	At    time.Duration
	Volts hal.Volts
	// One of Position and Speed may be NaN throughout, where it was not logged.
	Position hal.Metres
	Speed    hal.MetresPerSecond
}

// MotorFit is the gains in volts = KS·sign(speed) + KV·speed + KA·acceleration.
type MotorFit struct {
	KS     hal.Volts
	KV, KA float64
	// RSquared and RMS compare the logged speeds with a replay of the logged volts.
	RSquared float64
	RMS      hal.MetresPerSecond
	// Notes say what was left out, and what the logs could not settle.
	Notes []string
}

// FitMotor finds the one set of gains that best replays all the logs. It copes with late starts, gaps, slow or frozen
// telemetry and spikes.
func FitMotor(logs ...Log[MotorRow]) (MotorFit, error) {
	var runs []*run
	var notes []string
	for _, log := range logs {
		more, remarks, err := motorRuns(log)
		if err != nil {
			return MotorFit{}, fmt.Errorf("%s: %w", log.where(), err)
		}
		runs = append(runs, more...)
		notes = append(notes, remarks...)
	}
	if len(runs) == 0 {
		return MotorFit{}, errors.New("there is no log to fit")
	}
	f := newDriveFit(guessMotor(runs))
	// In a slow ramp inertia and delay look just like friction, and would take some of it for their own.
	sudden := hasSuddenChange(runs)
	doubt := f.fit(runs, fitOptions{guess: 1.5, usualLag: !sudden})
	model := f.model()
	var a agreement
	for _, r := range runs {
		r.replay(&model)
		for i := range r.seen {
			a.add(r.seen[i].mean, r.expected(&r.seen[i], &model))
		}
	}
	switch {
	case !variedVolts(runs) || !(doubt.kV < 0.15):
		return MotorFit{}, fmt.Errorf("%s: the motor runs at too few different speeds to tell kS from kV: "+
			"add a log with a slow ramp of the volts", names(logs))
	case !(a.rSquared() > 0.6):
		return MotorFit{}, fmt.Errorf("%s: the speed does not follow the volts (R² %.2f): "+
			"check that the logs are of one motor, running free", names(logs), a.rSquared())
	case !sudden || doubt.timeConstant > 0.5:
		notes = append(notes, "kA is only a guess: add a log with a sudden step of the volts")
	}
	m := model.Left.Forward
	return MotorFit{
		KS: m.KS, KV: m.KV, KA: m.KA, RSquared: a.rSquared(), RMS: hal.MetresPerSecond(a.rms()), Notes: notes,
	}, nil
}

// guessMotor starts a fit with a tenth of the volts lost to friction, whatever the size of the robot.
func guessMotor(runs []*run) control.Model {
	var volts, speeds, count float64
	for _, r := range runs {
		for _, s := range r.seen {
			volts += math.Abs(r.volts[s.row].left)
			speeds += math.Abs(s.mean)
			count++
		}
	}
	kS, kV := hal.Volts(0.1*volts/count), 0.9*volts/speeds
	motor := control.Motor{DeadBand: kS, KS: kS, KV: kV, KA: 0.15 * kV}
	return control.Model{Left: control.Track{Forward: motor}, Width: 1}
}

// hasSuddenChange reports whether the speed ever changes by a fifth of its highest within about half a second.
func hasSuddenChange(runs []*run) bool {
	const span = 0.25 // seconds, which averages noise away
	var highest, change float64
	for _, r := range runs {
		var travel, lasts float64
		// These are the mean speeds in the last span and in the one before it.
		before, earlier := math.NaN(), math.NaN()
		for i, s := range r.seen {
			afterGap := i > 0 && s.from != r.seen[i-1].to
			if afterGap {
				travel, lasts = 0, 0
				before, earlier = math.NaN(), math.NaN()
			}
			travel += s.mean * (s.to - s.from)
			lasts = lasts + s.to - s.from
			if lasts < span {
				continue
			}
			speed := travel / lasts
			if s.to < 3*span {
				earlier = r.start.left
			}
			if !math.IsNaN(earlier) {
				change = max(change, math.Abs(speed-earlier))
			}
			highest = max(highest, math.Abs(speed))
			travel, lasts = 0, 0
			before, earlier = speed, before
		}
	}
	return change > highest/5
}

// variedVolts reports whether the motor was seen moving at more than one size of voltage.
func variedVolts(runs []*run) bool {
	var sizes []float64
	for _, r := range runs {
		for _, s := range r.seen {
			if s.mean != 0 {
				sizes = append(sizes, math.Abs(r.volts[s.row].left))
			}
		}
	}
	return quantile(sizes, 0.03) < 0.8*quantile(sizes, 0.97)
}
