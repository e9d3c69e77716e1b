package accuracy

import (
	"context"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"

	"golang.org/x/sync/errgroup"

	"tankd/hal"
	"tankd/internal/config"
	"tankd/sim"
)

// Study says which chassis to try.
type Study struct {
	First, Count, Seed uint64
	// Lidar has each chassis calibrated with one, which is taken off before it drives.
	Lidar bool
	// Progress, if set, is called from any goroutine as each chassis is done.
	Progress func()
}

// The ways of driving that a study compares. The first four are tankd's, with each set of sensors.
const (
	Encoders = iota
	EncodersNoMonitor
	GyroAlone
	GyroAloneNoMonitor
	Timed
	EncoderPID
	ways
)

// Table holds the 95th percentile of each error, for each way of driving. A failure counts as infinitely far off.
type Table struct {
	Errors [ways]Errors
	// Repeat is how far a chassis ends from itself under the twin's duties, which no twin can beat.
	Repeat hal.Metres
	// Usual and Longest are how long a calibration drives, and Reach the farthest that any hull went from the middle.
	Usual, Longest time.Duration
	Reach          hal.Metres
	// Covered is the share of ticks at which the true position was within the estimate's uncertainty.
	Covered  float64
	Failures []error
}

type result struct {
	errors   [ways]Errors
	trials   [Timed]trial
	repeat   hal.Metres
	failures []error
}

// Run gives the same table for the same study, on any number of cores.
func (s Study) Run(ctx context.Context) (Table, error) {
	results := make([]result, s.Count)
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range results {
		workers.Go(func() error {
			if ctx.Err() == nil {
				results[i] = s.try(ctx, s.First+uint64(i))
			}
			return context.Cause(ctx)
		})
	}
	if err := workers.Wait(); err != nil {
		return Table{}, err
	}
	return tabulate(results), nil
}

func (s Study) try(ctx context.Context, chassis uint64) (r result) {
	seed := s.Seed<<32 + chassis<<8
	for way := range r.trials {
		t := trial{config: config.Default(), chassis: chassis, byLidar: s.Lidar, seed: seed + uint64(way)<<4}
		t.config.Encoders.Enabled = way == Encoders || way == EncodersNoMonitor
		t.config.Battery.Enabled = way == Encoders || way == GyroAlone
		errs, err := t.run(ctx)
		if err != nil {
			far := math.Inf(1)
			errs = Errors{hal.Metres(far), hal.Metres(far), hal.Radians(far), hal.Metres(far), hal.Metres(far)}
			r.failures = append(r.failures, fmt.Errorf("chassis %d, %s: %w", chassis, wayNames[way], err))
		}
		r.errors[way], r.trials[way] = errs, t
	}
	model := r.trials[Encoders].model()
	r.errors[Timed] = baseline(timed).errors(chassis, model, seed)
	r.errors[EncoderPID] = baseline(encoderPID).errors(chassis, model, seed)
	r.repeat = gap(sim.Numbered(chassis), sim.Numbered(chassis), seed)
	if s.Progress != nil {
		s.Progress()
	}
	return r
}

func tabulate(results []result) (t Table) {
	for way := range t.Errors {
		t.Errors[way] = Errors{
			Ahead:  percentile95(results, func(r result) hal.Metres { return r.errors[way].Ahead }),
			Turn:   percentile95(results, func(r result) hal.Radians { return r.errors[way].Turn }),
			Square: percentile95(results, func(r result) hal.Metres { return r.errors[way].Square }),
			Game:   percentile95(results, func(r result) hal.Metres { return r.errors[way].Game }),
			Twin:   percentile95(results, func(r result) hal.Metres { return r.errors[way].Twin }),
		}
	}
	t.Repeat = percentile95(results, func(r result) hal.Metres { return r.repeat })
	var times []time.Duration
	for _, r := range results {
		t.Failures = append(t.Failures, r.failures...)
		for _, trial := range r.trials {
			times = append(times, trial.lasts)
			t.Reach = max(t.Reach, trial.reach)
			t.Covered += trial.covered / float64(len(results)*len(r.trials))
		}
	}
	slices.Sort(times)
	t.Usual, t.Longest = times[len(times)/2], times[len(times)-1]
	return t
}

func percentile95[T ~float64](results []result, of func(result) T) T {
	values := make([]T, len(results))
	for i, r := range results {
		values[i] = of(r)
	}
	slices.Sort(values)
	return values[(95*len(values)+99)/100-1]
}

var wayNames = [ways]string{
	"gyro and encoders", "gyro and encoders, no battery monitor", "gyro alone", "gyro alone, no battery monitor",
	"baseline: timed, open loop", "baseline: encoder PID, no gyro",
}

// Print writes the table for a person.
func (t Table) Print(out io.Writer) error {
	mm := func(m hal.Metres) string {
		if math.IsNaN(float64(m)) {
			return "-"
		}
		return fmt.Sprintf("%.0f mm", m*1000)
	}
	w := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(w, "95th percentile\tahead 1 m\tturn 90°\t1 m square\tgame, RMS\ttwin")
	for way, e := range t.Errors {
		fmt.Fprintf(w, "%s\t%s\t%.2f°\t%s\t%s\t%s\n",
			wayNames[way], mm(e.Ahead), e.Turn*180/math.Pi, mm(e.Square), mm(e.Game), mm(e.Twin))
	}
	ours := t.Errors[Encoders].Square
	fmt.Fprintf(w, "\nOn the square, gyro and encoders are %.0f times better than timing, "+
		"and %.1f times better than encoder PID.\n",
		t.Errors[Timed].Square/ours, t.Errors[EncoderPID].Square/ours)
	fmt.Fprintf(w, "The game is 60 s of randommovement, "+
		"in which the tank was within its own uncertainty at %.1f%% of ticks.\n", 100*t.Covered)
	fmt.Fprintf(w, "The twin gets 10 s of the same duties as its original, "+
		"which ends %s from itself on a second try.\n", mm(t.Repeat))
	fmt.Fprintf(w, "Calibration drove for %.0f s as a median and %.0f s at most, in a square of %.2f m at most.\n",
		t.Usual.Seconds(), t.Longest.Seconds(), 2*t.Reach)
	fmt.Fprintf(w, "Failures: %d\n", len(t.Failures))
	for _, failure := range t.Failures {
		fmt.Fprintln(w, failure)
	}
	return w.Flush()
}
