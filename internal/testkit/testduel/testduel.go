// Package testduel plays short duels for the tests and examples of the parts.
package testduel

import (
	"context"
	"errors"

	"tankd/arena"
	"tankd/bots"
)

// Play fights an advanced bot, given as its Run function, against an enemy with a fixed seed, and returns the totals
// of both. Any fault is a panic.
func Play(run func(*bots.Tank), enemy bots.Bot, rounds int) (ours, theirs arena.Standing) {
	result, err := arena.Battle{
		Entrants: []arena.Entrant{
			{Name: "ours", Seat: bots.Bot{Name: "ours", Run: run}.Seat()},
			{Name: enemy.Name, Seat: enemy.Seat()},
		},
		Rounds: rounds, Seed: 1,
	}.Run(context.Background())
	if err != nil {
		panic(err)
	}
	ours, theirs = result.Standings[0], result.Standings[1]
	if err := errors.Join(ours.Fault, theirs.Fault); err != nil {
		panic(err)
	}
	return ours, theirs
}

// HitShare is the share of a bot's shots that hit.
func HitShare(s arena.Standing) float64 { return float64(s.Hits) / float64(s.Shots) }
