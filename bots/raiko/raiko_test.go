package raiko

import (
	"testing"

	"tankd/bots/sample"
	"tankd/internal/testkit/testscene"
)

func TestWinsMostRoundsAgainstTheSamplesAndKeepsOffTheWalls(t *testing.T) {
	for _, enemy := range sample.All() {
		if ours := testscene.Duel(t, 10, Bot, enemy).Standings[0]; ours.Firsts < 7 || ours.WallHits > 10 {
			t.Errorf("won %d of 10 against %s, and hit %d walls", ours.Firsts, enemy.Name, ours.WallHits)
		}
	}
}
