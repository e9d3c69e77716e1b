package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"tankd/arena"
	"tankd/bots"
)

// sampler repeats a trial in independent blocks, and takes its intervals from the spread between them. The rounds of
// a bot that learns are not independent. Any failure is a bug in a built-in bot, and panics.
type sampler struct {
	blocks, rounds int
	seed           uint64
}

// measure returns a cell for each of the percentages that a trial gives: its mean, with Student's 95% interval.
func (s *sampler) measure(trial func(*rand.Rand) []float64) (cells []string) {
	results := make([][]float64, s.blocks)
	var jobs errgroup.Group
	jobs.SetLimit(runtime.GOMAXPROCS(0))
	for block := range results {
		jobs.Go(func() error {
			results[block] = trial(rand.New(rand.NewPCG(s.seed, uint64(block))))
			return nil
		})
	}
	_ = jobs.Wait() // no job returns an error

	n := float64(s.blocks)
	t := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
	for figure := range results[0] {
		var values []float64
		for _, result := range results {
			values = append(values, result[figure])
		}
		mean, deviation := stat.MeanStdDev(values, nil)
		cells = append(cells, fmt.Sprintf("%.1f ± %.1f", mean, t*deviation/math.Sqrt(n)))
	}
	return cells
}

// play is one battle between bots, from random starts.
func play(r *rand.Rand, rounds int, players ...bots.Bot) []arena.Standing {
	battle := arena.Battle{Seed: r.Uint64(), Rounds: rounds}
	for _, bot := range players {
		battle.Entrants = append(battle.Entrants, arena.Entrant{Name: bot.Name, Seat: bot.Seat()})
	}
	standings := must(battle.Run(context.Background())).Standings
	for _, standing := range standings {
		must(standing, standing.Fault)
	}
	return standings
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func percent[T int | float64](part, whole T) float64 { return 100 * float64(part) / float64(whole) }
