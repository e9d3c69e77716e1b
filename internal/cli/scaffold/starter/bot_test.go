package main

import (
	"testing"

	"tankd"
	"tankd/bots"
	"tankd/bots/sample"
)

// The bots drive simulated tanks, with motors, slip and sensor noise. The seed makes every run the same.
func TestWinsOnTheSimulatedTank(t *testing.T) {
	for _, enemy := range []bots.Bot{sample.Crazy, sample.SpinBot, sample.Walls} {
		t.Run(enemy.Name, func(t *testing.T) {
			ours, _, err := tankd.Duel{Bot: Bot, Against: enemy, Rounds: 10, Seed: 1}.Fight(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if ours.Firsts < 6 {
				t.Errorf("won %d of %d rounds, want most", ours.Firsts, ours.Rounds)
			}
		})
	}
}
