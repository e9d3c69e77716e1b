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
)

// Study says which chassis to try.
type Study struct {
	First, Count, Seed uint64
	// Progress, if set, is called from any goroutine as each chassis is done.
	Progress func()
}

// Table holds the 95th percentile of each error. A chassis that failed counts as infinitely far off.
type Table struct {
	Encoders, GyroAlone, Timed, EncoderPID Errors
	// Longest and Reach are the most that any calibration took of time, and of room from the middle of its square.
	Longest time.Duration
	Reach   hal.Metres
	// Covered is the share of ticks at which the true position was within the estimate's uncertainty.
	Covered  float64
	Failures []error
}

type result struct {
	errors   [4]Errors
	trials   [2]trial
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
	for i, encoders := range []bool{true, false} {
		t := trial{config: config.Default(), chassis: chassis, seed: seed}
		t.config.Encoders.Enabled = encoders
		errs, err := t.run(ctx)
		if err != nil {
			far := math.Inf(1)
			errs = Errors{hal.Metres(far), hal.Metres(far), hal.Radians(far), hal.Metres(far), hal.Metres(far)}
			r.failures = append(r.failures, fmt.Errorf("chassis %d, encoders %t: %w", chassis, encoders, err))
		}
		r.errors[i], r.trials[i] = errs, t
	}
	r.errors[2], r.errors[3] = baseline(timed).errors(chassis, seed), baseline(encoderPID).errors(chassis, seed)
	if s.Progress != nil {
		s.Progress()
	}
	return r
}

func tabulate(results []result) (t Table) {
	for column, into := range []*Errors{&t.Encoders, &t.GyroAlone, &t.Timed, &t.EncoderPID} {
		*into = Errors{
			Ahead:  percentile95(results, func(r result) hal.Metres { return r.errors[column].Ahead }),
			Turn:   percentile95(results, func(r result) hal.Radians { return r.errors[column].Turn }),
			Square: percentile95(results, func(r result) hal.Metres { return r.errors[column].Square }),
			Game:   percentile95(results, func(r result) hal.Metres { return r.errors[column].Game }),
			Twin:   percentile95(results, func(r result) hal.Metres { return r.errors[column].Twin }),
		}
	}
	for _, r := range results {
		t.Failures = append(t.Failures, r.failures...)
		for _, trial := range r.trials {
			t.Longest, t.Reach = max(t.Longest, trial.lasts), max(t.Reach, trial.reach)
			t.Covered += trial.covered / float64(len(results)*len(r.trials))
		}
	}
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

// Print writes the table for a person.
func (t Table) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(w, "95th percentile\tgyro and encoders\tgyro alone\ttimed\tencoder PID")
	row := func(name, format string, of func(Errors) float64) {
		fmt.Fprint(w, name)
		for _, errs := range []Errors{t.Encoders, t.GyroAlone, t.Timed, t.EncoderPID} {
			if math.IsNaN(of(errs)) {
				fmt.Fprint(w, "\t-")
			} else {
				fmt.Fprintf(w, "\t"+format, of(errs))
			}
		}
		fmt.Fprintln(w)
	}
	row("ahead 1 m", "%.0f mm", func(e Errors) float64 { return float64(e.Ahead) * 1000 })
	row("turn 90°", "%.2f°", func(e Errors) float64 { return float64(e.Turn) * 180 / math.Pi })
	row("1 m square", "%.0f mm", func(e Errors) float64 { return float64(e.Square) * 1000 })
	row("60 s of randommovement, RMS", "%.0f mm", func(e Errors) float64 { return float64(e.Game) * 1000 })
	row("twin, 10 s of the same duties", "%.0f mm", func(e Errors) float64 { return float64(e.Twin) * 1000 })
	fmt.Fprintf(w, "\nThe longest calibration drove for %.0f s, and the widest needed a square of %.2f m.\n", t.Longest.Seconds(), 2*t.Reach)
	fmt.Fprintf(w, "In the game, the tank was within its own uncertainty at %.1f%% of ticks.\n", 100*t.Covered)
	fmt.Fprintf(w, "Failures: %d\n", len(t.Failures))
	for _, failure := range t.Failures {
		fmt.Fprintln(w, failure)
	}
	return w.Flush()
}
