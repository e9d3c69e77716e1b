package sample_test

import (
	"slices"
	"testing"

	"tankd/arena"
	"tankd/bots"
	"tankd/bots/sample"
	"tankd/internal/testkit/testscene"
)

func TestCornersTriesTheNextWallAfterEachLoss(t *testing.T) {
	var places []bots.Point
	testscene.Run(t, arena.Battle{
		Entrants: []arena.Entrant{
			testscene.At(sample.Corners, 100, 500, 0), testscene.At(sample.TrackFire, 400, 300, 0),
		},
		Rounds: 2,
		OnTick: func(v *arena.View) {
			if at := v.Tanks[0].Pose; v.Tick == 30 {
				places = append(places, bots.Point{X: at.X, Y: at.Y})
			}
		},
	})
	if places[0].Y != 582 || places[1].Y != 500 || places[1].X < 200 {
		t.Errorf("at tick 30 it was at %v; want it to go north in the first round and east in the second", places)
	}
}

func TestAllSamplesFinishAMelee(t *testing.T) {
	battle := arena.Battle{Rounds: 5}
	for _, bot := range sample.All() {
		battle.Entrants = append(battle.Entrants, testscene.Anywhere(bot))
	}
	standings := testscene.Run(t, battle).Standings
	oneNeverHit := slices.ContainsFunc(standings[1:], func(s arena.Standing) bool { return s.Hits == 0 })
	if oneNeverHit || standings[0].Shots > 0 {
		t.Errorf("all but the duck should land shots: %+v", standings)
	}
}
