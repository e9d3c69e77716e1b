package main

import (
	"fmt"
	"math/rand/v2"

	"tankd/arena"
	"tankd/bots"
	"tankd/bots/bubonic"
	"tankd/bots/sample"
)

// classics are the samples that fight back.
var classics = []bots.Bot{
	sample.Walls, sample.SpinBot, sample.Crazy, sample.Corners,
	sample.Fire, sample.RamFire, sample.Tracker, sample.TrackFire,
}

var duelHeading = []string{"Won, all eight", "Hits, all eight", "Won, `walls`", "Won, `spinbot`", "Won, `trackfire`"}

// duels is a row of figures for a bot against each of the classics.
func (s *sampler) duels(label string, bot bots.Bot) []string {
	return append([]string{label}, s.measure(func(r *rand.Rand) []float64 {
		var total arena.Standing
		won := map[string]float64{}
		for _, enemy := range classics {
			ours := play(r, s.rounds, bot, enemy)[0]
			total.Add(ours)
			won[enemy.Name] = percent(ours.Firsts, ours.Rounds)
		}
		return []float64{
			percent(total.Firsts, total.Rounds), percent(total.Hits, total.Shots),
			won["walls"], won["spinbot"], won["trackfire"],
		}
	})...)
}

func backtrack(s *sampler) table {
	t := table{append([]string{"Backtrack"}, duelHeading...)}
	for _, distance := range []float64{0, 25, 50, 100, 200} {
		t = append(t, s.duels(fmt.Sprint(distance), must(bubonic.Bot.With("backtrack", distance))))
	}
	return t
}

func guns(s *sampler) table {
	t := table{append([]string{"Gun"}, duelHeading...)}
	for i, name := range choices(bubonic.Bot, "gun") {
		t = append(t, s.duels("`"+name+"`", must(bubonic.Bot.With("gun", float64(i)))))
	}
	return append(t, s.duels("`bubonic2`", bubonic.Bot2))
}

func choices(bot bots.Bot, param string) []string {
	for _, p := range bot.Params {
		if p.Name == param {
			return p.Choices
		}
	}
	panic(bot.Name + " has no parameter " + param)
}

func melee(s *sampler) table {
	t := table{{"Tanks", "Opponents outlived", "Won", "Even share", "Score against an opponent's"}}
	for _, tanks := range []int{2, 3, 5, 9} {
		cells := s.measure(func(r *rand.Rand) []float64 { return s.meleeTrial(r, tanks-1) })
		t = append(t, []string{fmt.Sprint(tanks), cells[0], cells[1], fmt.Sprintf("%.1f", percent(1, tanks)), cells[2]})
	}
	return t
}

// meleeTrial plays Bubonic among a number of the classics. The opponents of each battle are neighbours in a shuffled
// ring, so that Bubonic meets all of them equally often whatever the number.
func (s *sampler) meleeTrial(r *rand.Rand, opponents int) []float64 {
	outlasted := 0 // opponents that were alive when Bubonic died
	counting := bubonic.Bot
	counting.RunSimple = func(t *bots.SimpleTank) {
		t.OnDeath(func() { outlasted += t.Others() })
		bubonic.Bot.RunSimple(t)
	}
	var ours, theirs arena.Standing
	ring := r.Perm(len(classics))
	for first := range ring {
		players := []bots.Bot{counting}
		for i := range opponents {
			players = append(players, classics[ring[(first+i)%len(ring)]])
		}
		standings := play(r, s.rounds, players...)
		ours.Add(standings[0])
		for _, standing := range standings[1:] {
			theirs.Add(standing)
		}
	}
	return []float64{
		100 - percent(outlasted, theirs.Rounds),
		percent(ours.Firsts, ours.Rounds),
		percent(ours.Score, theirs.Score/float64(opponents)),
	}
}
