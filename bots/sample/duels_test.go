// The race detector would take minutes over these rounds, and learn nothing that shorter tests do not show it.
//go:build !race

package sample_test

import (
	"math"
	"strings"
	"testing"

	"tankd/bots"
	"tankd/bots/sample"
	"tankd/internal/testkit/testscene"
)

// duels.csv holds 500 rounds of every pair in Robocode 1.9.3.9.
func TestDuelsGoAsInRobocode(t *testing.T) {
	const worst, mean = 0.08, 0.025
	named := map[string]bots.Bot{}
	for _, bot := range sample.All() {
		named[bot.Name] = bot
	}
	rows := testscene.Table(t, "testdata/duels.csv")
	if len(rows) != 36 {
		t.Fatalf("%d pairs, want 36", len(rows))
	}
	var firstsOff, scoreOff float64
	for _, row := range rows {
		// Close contests vary most, and so get the rounds.
		share := row.Number("a_first_share")
		rounds := 40 + int(1600*share*(1-share))
		result := testscene.Duel(t, rounds, named[strings.ToLower(row["a"])], named[strings.ToLower(row["b"])])
		a, b := result.Standings[0], result.Standings[1]
		firsts := math.Abs(float64(a.Firsts)/float64(a.Firsts+b.Firsts) - share)
		score := math.Abs(a.Score/(a.Score+b.Score) - row.Number("a_score_share"))
		if firsts > worst || score > worst {
			t.Errorf("%s against %s: share of firsts off by %.3f, of score by %.3f", a.Name, b.Name, firsts, score)
		}
		length := float64(result.Ticks) / float64(rounds) / row.Number("mean_round_ticks")
		if math.Abs(length-1) > 0.2 {
			t.Errorf("%s against %s: rounds last %.2f times as long as in Robocode", a.Name, b.Name, length)
		}
		firstsOff += firsts / 36
		scoreOff += score / 36
	}
	if firstsOff > mean || scoreOff > mean {
		t.Errorf("on average, shares of firsts are off by %.3f and of score by %.3f", firstsOff, scoreOff)
	}
}
