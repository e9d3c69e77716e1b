package bubonic

import (
	"math"

	"tankd/bots"
	"tankd/bots/targeting"
)

// Bot2 is Bubonic with its author's wish list carried out. In a duel it narrows the sweep around the enemy's last
// bearing. It tells circling from straight movement by pattern matching, and switches guns to suit.
var Bot2 = bots.Bot{
	Name:  "bubonic2",
	About: "bubonic with a narrowed sweep, and a second gun for tanks that circle",
	Params: paramsWith(bots.Param{
		Name: "narrow", About: "degrees swept each side of the enemy in a duel; 0 sweeps it all",
		Value: 22, Max: 90,
	}),
	RunSimple: func(t *bots.SimpleTank) {
		b := newBubonic(t, func() targeting.Gun { return &switchingGun{} })
		b.narrow = bots.Angle(t.Param("narrow"))
		b.looksTwice = true
		b.run()
	},
}

func (b *bubonic) narrowWiper() {
	b.wiper.Narrow(b.Position().HeadingTo(b.target.Position), b.narrow)
	b.wipeTowardsTarget()
}

func (b *bubonic) wipeTowardsTarget() {
	turn := (b.Position().HeadingTo(b.target.Position) - b.RadarHeading()).Relative()
	b.wiper.Step = bots.Angle(math.Copysign(float64(b.wiper.Step), float64(turn)))
}

// lookAgain wipes back over the target, because it takes two sightings close together to show a rate of turn.
// It brings the gun round first, so that the second is still fresh when the shot leaves.
func (b *bubonic) lookAgain() {
	b.soughtName = b.target.Name
	aim := b.guns[b.soughtName].Aim(b.scene(b.target, b.power))
	b.TurnGunRight((aim - b.GunHeading()).Relative())
	b.wipeTowardsTarget()
	b.wipe()
}

// switchingGun aims with the circular gun at a tank that is circling, and with the linear one at any other.
//
// [targeting.PatternMatcher] needs to see every move, and Bubonic gets one glimpse between steps. So this matches
// the latest glimpses against just two patterns: no turn at all, and the same turn as last time.
type switchingGun struct {
	circular targeting.Circular
	last     targeting.Scene
	turns    [4]float64 // degrees a tick in each glimpse, newest first
}

func (g *switchingGun) Watch(s targeting.Scene) {
	const glimpse = 12 // ticks; sightings farther apart than this have a step between them
	g.circular.Watch(s)
	gap := s.Target.Tick - g.last.Target.Tick
	sameGlimpse := s.Round == g.last.Round && gap > 0 && gap <= glimpse
	if sameGlimpse {
		copy(g.turns[1:], g.turns[:])
		g.turns[0] = float64((s.Target.Heading - g.last.Target.Heading).Relative()) / float64(gap)
	}
	g.last = s
}

func (g *switchingGun) Aim(s targeting.Scene) bots.Angle {
	if g.circling() {
		return g.circular.Aim(s)
	}
	return targeting.Linear{}.Aim(s)
}

// circling picks the pattern with the least squared difference. One turn among straight moves, as at a corner, fits
// circling no better.
func (g *switchingGun) circling() bool {
	var straight, circle float64
	for i, earlier := range g.turns[1:] {
		turn := g.turns[i]
		straight += turn * turn
		circle += (turn - earlier) * (turn - earlier)
	}
	return circle < straight
}
