// Package testscene sets up and records short battles in the arena, for the tests of the arena and of bots.
package testscene

import (
	"encoding/csv"
	"os"
	"slices"
	"strconv"
	"testing"

	"tankd/arena"
	"tankd/bots"
	"tankd/internal/seat"
)

// Advanced makes a bot of a function.
func Advanced(run func(*bots.Tank)) bots.Bot { return bots.Bot{Name: "advanced", Run: run} }

// Simple makes a simple bot of a function.
func Simple(run func(*bots.SimpleTank)) bots.Bot { return bots.Bot{Name: "simple", RunSimple: run} }

// Anywhere enters a bot at a random place.
func Anywhere(bot bots.Bot) arena.Entrant { return arena.Entrant{Name: bot.Name, Seat: bot.Seat()} }

// At enters a bot at a fixed place.
func At(bot bots.Bot, x, y float64, heading bots.Angle) arena.Entrant {
	e := Anywhere(bot)
	e.Start = &arena.Pose{X: x, Y: y, Heading: heading.Radians()}
	return e
}

// Duck enters a tank that does nothing.
func Duck(x, y float64) arena.Entrant {
	return At(bots.Bot{Name: "duck", Run: func(*bots.Tank) {}}, x, y, 0)
}

// Film is a battle's result and every tick of it.
type Film struct {
	arena.Result
	Frames []arena.View
}

// Play records one round, for a number of ticks at most.
func Play(t testing.TB, ticks int, entrants ...arena.Entrant) Film {
	t.Helper()
	return Record(t, arena.Battle{Entrants: entrants, Rounds: 1, Ticks: ticks})
}

// Record plays a battle and keeps every tick. It fails the test if the battle fails or a bot is disabled.
func Record(t testing.TB, battle arena.Battle) Film {
	t.Helper()
	var film Film
	battle.OnTick = func(v *arena.View) {
		// The arena reuses its view and the slices in it.
		frame := *v
		frame.Tanks, frame.Bullets = slices.Clone(v.Tanks), slices.Clone(v.Bullets)
		for i := range frame.Tanks {
			tank := &frame.Tanks[i]
			tank.Events = slices.Clone(tank.Events)
			tank.Shapes = slices.Clone(tank.Shapes)
			tank.Log = slices.Clone(tank.Log)
		}
		film.Frames = append(film.Frames, frame)
	}
	film.Result = Run(t, battle)
	return film
}

// Run plays a battle without recording it, and fails the test if the battle fails or a bot is disabled.
func Run(t testing.TB, battle arena.Battle) arena.Result {
	t.Helper()
	result, err := battle.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range result.Standings {
		if s.Fault != nil {
			t.Fatal(s.Fault)
		}
	}
	return result
}

// Duel plays rounds between two bots from random starts.
func Duel(t testing.TB, rounds int, a, b bots.Bot) arena.Result {
	t.Helper()
	return Run(t, arena.Battle{Entrants: []arena.Entrant{Anywhere(a), Anywhere(b)}, Rounds: rounds, Seed: 1})
}

// Track returns one tank in every frame.
func (f Film) Track(tank int) []arena.TankView {
	track := make([]arena.TankView, len(f.Frames))
	for i, frame := range f.Frames {
		track[i] = frame.Tanks[tank]
	}
	return track
}

// Last returns one tank in the last frame.
func (f Film) Last(tank int) arena.TankView { return f.Frames[len(f.Frames)-1].Tanks[tank] }

// When returns the frames in which a tank had an event of a kind.
func (f Film) When(tank int, kind seat.Kind) []int {
	var frames []int
	for i, view := range f.Track(tank) {
		if slices.ContainsFunc(view.Events, func(e arena.Event) bool { return e.Kind == kind }) {
			frames = append(frames, i)
		}
	}
	return frames
}

// Row is one row of a table of measurements, by column name.
type Row map[string]string

// Number returns a column's value, which is 0 where the cell is empty.
func (r Row) Number(column string) float64 {
	value, _ := strconv.ParseFloat(r[column], 64)
	return value
}

// Table reads a CSV file of measurements.
func Table(t testing.TB, path string) []Row {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil || len(records) < 2 {
		t.Fatalf("%s has no rows: %v", path, err)
	}
	var rows []Row
	for _, record := range records[1:] {
		row := Row{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}
