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
		{Name: "power", About: "the power of a shot at an enemy that is hard to hit", Value: 0.8, Min: rules.MinPower, Max: rules.MaxPower},
	},
	Run: run,
}

// arsenal lasts for the battle.
type arsenal struct {
	guns         targeting.VirtualGuns
	hits, misses float64
}

func run(t *bots.Tank) {
	a := bots.Memory[arsenal](t)
	if a.guns.Guns == nil {
		a.guns.Guns = []targeting.Gun{&targeting.Circular{}, &targeting.Neighbours{}}
	}
	radar.Track(t)
	legs := movement.NewSurfer(t)
	t.OnBulletHit(func(bots.BulletHit) { a.hits++ })
	t.OnBulletMissed(func(bots.BulletMissed) { a.misses++ })
	t.OnScannedRobot(func(e bots.ScannedRobot) { targeting.Shoot(t, &a.guns, e, a.power(t, e)) })
	for {
		legs.Drive()
		t.Execute()
	}
}

// power spends energy where it comes back. A hit returns three times the power, so above one hit in three every
// shot pays. Below that a duel is won by outlasting the enemy.
func (a *arsenal) power(t *bots.Tank, enemy bots.ScannedRobot) float64 {
	const pointBlank, reserve = 150, 0.3
	energy := t.Energy()
	power := min(t.Param("power"), energy/30)
	if enemy.Distance < pointBlank || a.hits > (a.hits+a.misses+5)/3 {
		power = min(rules.MaxPower, energy/4)
	}
	if energy < reserve {
		return 0
	}
	return max(rules.MinPower, min(power, enemy.Energy/4+0.01))
}
