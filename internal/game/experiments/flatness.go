package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"tankd/bots"
	"tankd/bots/movement"
	"tankd/bots/radar"
	"tankd/bots/randommovement"
	"tankd/bots/targeting"
)

// profile counts the guess factors, from -1 to 1, at which waves found a tank.
type profile [15]float64

func (p *profile) add(factor float64) {
	p[max(0, min(int((factor+1)/2*float64(len(p))), len(p)-1))]++
}

// unevenness is the percentage of the waves that would have to change bins to make the profile flat.
func (p *profile) unevenness() float64 {
	total, excess := floats.Sum(p[:]), 0.0
	for _, count := range p {
		excess += math.Max(0, count-total/float64(len(p)))
	}
	return percent(excess, total)
}

// underFire is a mover's unevenness, and how often it is hit, as the target of a standing guess-factor gun.
func (s *sampler) underFire(mover bots.Bot, power float64) []string {
	return s.measure(func(r *rand.Rand) []float64 {
		var visits profile
		gunner := bots.Bot{Name: "gunner", Run: func(t *bots.Tank) {
			var waves targeting.Waves[struct{}]
			gun := bots.Memory[targeting.GuessFactor](t)
			radar.Track(t)
			t.OnScannedRobot(func(e bots.ScannedRobot) {
				scene := targeting.NewScene(&t.SimpleTank, e, power)
				waves.Watch(scene, func(w targeting.Wave, _ struct{}, at bots.Point) { visits.add(w.Factor(at)) })
				// A tank that is out of energy stands still, which says nothing about its movement.
				if e.Energy > 0 && t.Energy() > power {
					waves.Launch(scene, struct{}{})
					targeting.Shoot(t, gun, e, power)
				}
			})
		}}
		gun := play(r, s.rounds, gunner, mover)[0]
		return []float64{visits.unevenness(), percent(gun.Hits, gun.Shots)}
	})
}

var flatnessHeading = []string{"Uneven", "Hit", "Uneven, tuned", "Hit, tuned"}

// bothFlatteners is a row of figures for a variant of RandomMovementBot, with the constant flattener and the tuned.
func (s *sampler) bothFlatteners(label string, mover bots.Bot, power float64) []string {
	row := append([]string{label}, s.underFire(mover, power)...)
	return append(row, s.underFire(must(mover.With("tuned", 1)), power)...)
}

func walls(s *sampler) table {
	const power = 2
	t := table{append([]string{"Wall"}, flatnessHeading...)}
	for i, name := range choices(randommovement.Bot, "wall") {
		t = append(t, s.bothFlatteners("`"+name+"`", must(randommovement.Bot.With("wall", float64(i))), power))
	}
	unarmedRaiko := bots.Bot{Name: "raiko", Run: func(t *bots.Tank) {
		var mover movement.Raiko
		radar.Track(t)
		t.OnScannedRobot(func(e bots.ScannedRobot) { mover.Drive(t, e.Position) })
	}}
	return append(t, append([]string{"Raiko's movement", "", ""}, s.underFire(unarmedRaiko, power)...))
}

func flattener(s *sampler) table {
	t := table{append([]string{"Power"}, flatnessHeading...)}
	for _, power := range []float64{0.5, 1, 2, 3} {
		t = append(t, s.bothFlatteners(fmt.Sprint(power), randommovement.Bot, power))
	}
	return t
}
