// The race detector would take minutes over these rounds, and learn nothing that shorter tests do not show it.
//go:build !race

package randommovement

import (
	"math"
	"testing"

	"tankd/bots"
	"tankd/bots/sample"
	"tankd/internal/testkit/testscene"
)

// randommovement.csv holds 500 rounds of the original against each enemy in Robocode 1.9.3.9.
func TestMovesAsTheOriginalDoes(t *testing.T) {
	enemies := map[string]bots.Bot{
		"SittingDuck": sample.SittingDuck, "Walls": sample.Walls, "TrackFire": sample.TrackFire,
	}
	for _, row := range testscene.Table(t, "testdata/randommovement.csv") {
		t.Run(row["enemy"], func(t *testing.T) {
			t.Parallel()
			result := testscene.Duel(t, 200, Bot, enemies[row["enemy"]])
			us, enemy := result.Standings[0], result.Standings[1]
			for column, got := range map[string]float64{
				"mean_abs_velocity":       us.MeanSpeed(),
				"mean_distance":           us.MeanDistance(),
				"reversals_per_100_ticks": 100 * float64(us.Reversals) / float64(result.Ticks),
			} {
				if want := row.Number(column); math.Abs(got/want-1) > 0.05 {
					t.Errorf("%s is %.3f, want %.3f within 5%%", column, got, want)
				}
			}
			got, want := float64(enemy.Hits)/float64(max(enemy.Shots, 1)), row.Number("enemy_hit_share")
			if math.Abs(got-want) > 0.02 {
				t.Errorf("the enemy hit with %.3f of its shots, want %.3f", got, want)
			}
			if us.Shots != 0 {
				t.Errorf("fired %d shots", us.Shots)
			}
		})
	}
}
