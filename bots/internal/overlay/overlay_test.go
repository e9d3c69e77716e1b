package overlay_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"tankd/arena"
	"tankd/bots"
	"tankd/bots/bubonic"
	"tankd/bots/internal/overlay"
	"tankd/bots/raiko"
	"tankd/bots/randommovement"
	"tankd/bots/sample"
	"tankd/bots/surfer"
	"tankd/internal/testkit/testscene"
)

func against(bot, enemy bots.Bot) arena.Battle {
	entrants := []arena.Entrant{testscene.Anywhere(bot), testscene.Anywhere(enemy)}
	return arena.Battle{Entrants: entrants, Rounds: 2, Seed: 1}
}

func TestBotsDrawTheirDestinationsAndPlayTheSameWhenWatched(t *testing.T) {
	isPath := func(s arena.Shape) bool { return bots.Colour(s.Colour) == overlay.Path }
	for _, bot := range []bots.Bot{bubonic.Bot, bubonic.Bot2, raiko.Bot, randommovement.Bot, surfer.Bot} {
		film, drawn := testscene.Record(t, against(bot, sample.Walls)), 0
		for _, tank := range film.Track(0) {
			if slices.ContainsFunc(tank.Shapes, isPath) {
				drawn++
			}
		}
		if drawn < len(film.Frames)*9/10 {
			t.Errorf("%s drew a destination in %d of %d ticks", bot.Name, drawn, len(film.Frames))
		}
		if unwatched := testscene.Run(t, against(bot, sample.Walls)); !reflect.DeepEqual(film.Result, unwatched) {
			t.Errorf("%s played %+v when watched, and otherwise %+v", bot.Name, film.Result, unwatched)
		}
	}
}

func TestAWaveIsDrawnThroughItsBullet(t *testing.T) {
	for _, c := range []struct {
		bot    bots.Bot
		colour bots.Colour
		owner  int
	}{
		{bubonic.Bot, overlay.Ours, 0},
		{raiko.Bot, overlay.Ours, 0},
		{surfer.Bot, overlay.Ours, 0},
		{surfer.Bot, overlay.Theirs, 1},
	} {
		waves, carrying := 0, 0
		for _, frame := range testscene.Record(t, against(c.bot, sample.Walls)).Frames {
			for _, s := range frame.Tanks[0].Shapes {
				if s.Kind != "circle" || bots.Colour(s.Colour) != c.colour {
					continue
				}
				waves++
				if slices.ContainsFunc(frame.Bullets, func(b arena.BulletView) bool {
					return b.Owner == c.owner && math.Abs(math.Hypot(b.X-s.X, b.Y-s.Y)-s.Radius) < 1e-6
				}) {
					carrying++
				}
			}
		}
		// A wave outlasts a bullet that has hit something.
		if waves < 100 || carrying < waves*2/3 {
			t.Errorf("%s drew %d waves in %06x, of which %d went through a bullet",
				c.bot.Name, waves, c.colour, carrying)
		}
	}
}
