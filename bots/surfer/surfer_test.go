package surfer

import (
	"testing"

	"tankd/bots/bubonic"
	"tankd/bots/raiko"
	"tankd/bots/randommovement"
	"tankd/bots/sample"
	"tankd/internal/testkit/need"
	"tankd/internal/testkit/testscene"
)

func TestWinsEveryRoundAgainstTheBotsThatDoNotLearn(t *testing.T) {
	for _, enemy := range append(sample.All(), bubonic.Bot, bubonic.Bot2, randommovement.Bot) {
		if won := testscene.Duel(t, 2, Bot, enemy).Standings[0].Firsts; won < 2 {
			t.Errorf("won %d of 2 against %s", won, enemy.Name)
		}
	}
}

func TestWinsNineInTenAgainstRaiko(t *testing.T) {
	need.Long(t)
	if won := testscene.Duel(t, 10, Bot, raiko.Bot).Standings[0].Firsts; won < 9 {
		t.Errorf("won %d of 10", won)
	}
}
