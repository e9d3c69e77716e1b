package surfer

import (
	"testing"

	"tankd/bots"
	"tankd/bots/bubonic"
	"tankd/bots/raiko"
	"tankd/bots/randommovement"
	"tankd/bots/sample"
	"tankd/internal/stage"
)

func TestWinsEveryRoundAgainstTheSamples(t *testing.T) {
	for _, enemy := range sample.All() {
		if won := stage.Duel(t, 6, Bot, enemy).Standings[0].Firsts; won < 6 {
			t.Errorf("won %d of 6 against %s", won, enemy.Name)
		}
	}
}

func TestWinsNineInTenAgainstTheOthers(t *testing.T) {
	for _, enemy := range []bots.Bot{bubonic.Bot, bubonic.Bot2, raiko.Bot, randommovement.Bot} {
		if won := stage.Duel(t, 10, Bot, enemy).Standings[0].Firsts; won < 9 {
			t.Errorf("won %d of 10 against %s", won, enemy.Name)
		}
	}
}
