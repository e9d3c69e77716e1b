// Package surfer is tankd's champion in a duel: wave surfing, a radar lock, and virtual guns that choose between
// nearest neighbours and circular aim.
package surfer

import (
	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/movement"
	"tankd/bots/radar"
	"tankd/bots/targeting"
)

// Bot is the champion.
var Bot = bots.Bot{
	Name:  "surfer",
	About: "dodges by wave surfing and aims by nearest neighbours",
	Params: []bots.Param{
		{
			Name: "power", About: "the power of a shot at an enemy that is hard to hit",
			Value: 0.8, Min: rules.MinPower, Max: rules.MaxPower,
		},
	},
	Run: run,
}

// gunnery is the guns and their record, which last for the battle.
type gunnery struct {
	guns         targeting.VirtualGuns
	hits, misses float64
}

func run(t *bots.Tank) {
	g := bots.Memory[gunnery](t)
	if g.guns.Guns == nil {
		g.guns.Guns = []targeting.Gun{&targeting.Circular{}, &targeting.Neighbours{}}
	}
	radar.Track(t)
	mover := movement.NewSurfer(t)
	t.OnBulletHit(func(bots.BulletHit) { g.hits++ })
	t.OnBulletMissed(func(bots.BulletMissed) { g.misses++ })
	t.OnScannedRobot(func(e bots.ScannedRobot) { targeting.Shoot(t, &g.guns, e, g.power(t, e)) })
	for {
		mover.Drive()
		t.Execute()
	}
}

// power chooses the power of a shot. A hit returns three times the power, so above one hit in three every
// shot pays. Below that a duel is won by outlasting the enemy.
func (g *gunnery) power(t *bots.Tank, enemy bots.ScannedRobot) float64 {
	const pointBlank, reserve = 150, 0.3
	energy := t.Energy()
	power := min(t.Param("power"), energy/30)
	shotsPay := g.hits > (g.hits+g.misses+5)/3 // the 5 keeps a few lucky hits from deciding it
	if enemy.Distance < pointBlank || shotsPay {
		power = min(rules.MaxPower, energy/4)
	}
	if energy < reserve {
		return 0
	}
	return max(rules.MinPower, min(power, enemy.Energy/4+0.01))
}
