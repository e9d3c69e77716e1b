package bubonic

import (
	"math"
	"slices"
	"testing"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/sample"
	"tankd/bots/targeting"
	"tankd/internal/testkit/testscene"
)

// widestSweep is how far the radar strays from the way to the enemy, from the first shot on.
func widestSweep(film testscene.Film) (degrees float64) {
	first := slices.IndexFunc(film.Track(0), func(v arena.TankView) bool { return v.Fired != 0 })
	for _, frame := range film.Frames[first:] {
		us, enemy := frame.Tanks[0], frame.Tanks[1].Pose
		if us.RadarSweep != 0 {
			off := rules.Relative(us.RadarHeading - math.Atan2(enemy.X-us.Pose.X, enemy.Y-us.Pose.Y))
			degrees = max(degrees, math.Abs(rules.Degrees(off)))
		}
	}
	return degrees
}

func TestTheSweepNarrowsOnlyInADuel(t *testing.T) {
	duel := testscene.Play(t, 300, testscene.At(Bot2, 30, 100, 270), testscene.At(oscillator, 700, 300, 90))
	melee := testscene.Play(t, 300, testscene.At(Bot2, 30, 100, 270),
		testscene.At(oscillator, 700, 300, 90), testscene.At(oscillator, 200, 570, 90))
	if narrow, wide := widestSweep(duel), widestSweep(melee); narrow > 25 || wide < 60 {
		t.Errorf("swept to %.0f° from the enemy in a duel, and %.0f° in a melee", narrow, wide)
	}
}

func TestTheGunSwitchesToSuitTheMovement(t *testing.T) {
	for name, c := range map[string]struct {
		turns    []bots.Angle // in each glimpse, oldest first
		circling bool
	}{
		"nothing seen":       {nil, false},
		"straight":           {[]bots.Angle{0, 0, 0, 0}, false},
		"at a corner":        {[]bots.Angle{0, 0, 0, 10}, false},
		"circling":           {[]bots.Angle{6, 6}, true},
		"weaving":            {[]bots.Angle{4, -4, 4, -4}, false},
		"straight once more": {[]bots.Angle{6, 6, 6, 0, 0, 0}, false},
	} {
		var gun switchingGun
		s := targeting.Scene{
			Field: bots.Field{Width: 800, Height: 600}, Round: 1, Power: 2,
			Target: bots.ScannedRobot{Position: bots.Point{X: 400, Y: 300}, Velocity: 5},
		}
		for _, turn := range c.turns {
			s.Target.Tick += 30
			gun.Watch(s)
			s.Target.Tick += 2
			s.Target.Heading += 2 * turn
			gun.Watch(s)
		}
		if linear := gun.Aim(s) == (targeting.Linear{}).Aim(s); linear == c.circling {
			t.Errorf("%s: aimed with the linear gun: %t", name, linear)
		}
	}
}

func TestDoesBetterThanBubonicAgainstSpinBot(t *testing.T) {
	first := testscene.Duel(t, 60, Bot, sample.SpinBot).Standings[0]
	second := testscene.Duel(t, 60, Bot2, sample.SpinBot).Standings[0]
	if second.Firsts < 58 || second.Firsts <= first.Firsts || second.Score <= first.Score {
		t.Errorf("bubonic won %d and scored %.0f; bubonic2 won %d and scored %.0f",
			first.Firsts, first.Score, second.Firsts, second.Score)
	}
}
