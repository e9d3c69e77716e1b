// Package bubonic is Bubonic, a student's entry in the tournament of the course ICS 413, rebuilt from its
// author's account.
//
// It is a simple bot made for long range. It patrols the nearer side wall in steps that keep it level with its
// enemy, and between steps wipes the radar across the field and fires at the first tank that it sees.
package bubonic

import (
	"math"

	"tankd/arena/rules"
	"tankd/bots"
)

// Bot is Bubonic. Its parameters are figures that the account leaves open.
var Bot = bots.Bot{
	Name:  "bubonic",
	About: "stutters along a side wall and leads its shots (ICS 413)",
	Params: []bots.Param{
		{Name: "power", About: "the power of a shot at a moving tank", Value: 2, Min: rules.MinPower, Max: rules.MaxPower},
		{Name: "backtrack", About: "how far it goes back after a hit", Value: 50, Max: 600},
		{Name: "sweep", About: "the radar's step, in degrees", Value: 45, Min: 1, Max: 180},
	},
	RunSimple: run,
}

const (
	stepBeyond = 75 // how far each step goes past the enemy's level
	halfTank   = rules.TankSize / 2
	// A tank that reverses or turns a corner is at rest for a moment, so it has stopped only once it has
	// stayed in one place for this many ticks.
	stoppedAfter = 20
)

type bubonic struct {
	*bots.SimpleTank
	power, backtrack float64
	sweep            bots.Angle // the radar's next step

	inward bots.Angle // from our wall to the open field
	way    float64    // 1 while patrolling north, -1 south
	enemyY float64
	hit    bool // a shot has hit since the last step

	wiping  bool
	victim  string // the stopped tank being finished off, if any
	sighted bool
	target  bots.ScannedRobot
	resting map[string]bots.ScannedRobot // each tank's first sighting in the place where it was last seen
}

func run(t *bots.SimpleTank) {
	b := &bubonic{
		SimpleTank: t, power: t.Param("power"), backtrack: t.Param("backtrack"), sweep: bots.Angle(t.Param("sweep")),
		enemyY: t.Field().Height / 2, resting: map[string]bots.ScannedRobot{},
	}
	t.SetAdjustGunForRobotTurn(true)
	t.SetAdjustRadarForGunTurn(true)
	t.OnScannedRobot(b.note)
	t.OnBulletHit(func(bots.BulletHit) { b.hit = true })

	b.goToWall()
	t.OnHitWall(b.turnBackAtEnd)
	t.OnHitRobot(b.turnBackFromTank)
	for {
		b.attack()
		b.step()
	}
}

// goToWall drives into the nearer side wall, and faces north along it.
func (b *bubonic) goToWall() {
	field := b.Field()
	wallX := halfTank
	b.inward = 90
	if b.Position().X > field.Width/2 {
		b.inward, wallX = 270, field.Width-halfTank
	}
	for {
		b.face(b.inward + 180)
		b.Ahead(field.Width)
		b.face(0)
		b.way = math.Copysign(1, field.Height/2-b.Position().Y)
		if math.Abs(b.Position().X-wallX) < halfTank {
			return
		}
		// Another tank ended the drive, so go round it.
		b.attack()
		b.Ahead(b.way * 2 * rules.TankSize)
	}
}

func (b *bubonic) face(heading bots.Angle) { b.TurnRight((heading - b.Heading()).Relative()) }

// step moves along the wall: back for a little after a hit, and otherwise on with the patrol.
func (b *bubonic) step() {
	// A real tank may have been knocked askew, and would then leave the wall or grind along it.
	if b.Heading().Relative().Abs() > 1 {
		b.face(0)
	}
	if b.hit && b.backtrack > 0 {
		b.hit = false
		b.Back(b.way * b.backtrack)
		return
	}
	b.Ahead(b.way * (math.Abs(b.Position().Y-b.enemyY) + stepBeyond))
}

func (b *bubonic) turnBackAtEnd(e bots.HitWall) {
	if wall := b.Heading() + e.Bearing; math.Abs(wall.Cos()) > 0.5 {
		b.leave(wall)
	}
}

func (b *bubonic) turnBackFromTank(e bots.HitRobot) { b.leave(b.Heading() + e.Bearing) }

// leave turns the patrol away from something that lies on a heading.
func (b *bubonic) leave(heading bots.Angle) { b.way = -math.Copysign(1, heading.Cos()) }
