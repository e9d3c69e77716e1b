// Package bubonic is Bubonic, a student's entry in the tournament of the course ICS 413, rebuilt from its
// author's account.
//
// It is a simple bot made for long range. It patrols the nearer side wall in steps that keep it level with its
// enemy, and between steps wipes the radar across the field and fires at the first tank that it sees.
// [Bot2] adds what its author wished for.
package bubonic

import (
	"math"

	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/internal/overlay"
	"tankd/bots/radar"
	"tankd/bots/targeting"
)

// Bot is Bubonic. Its parameters are what the account leaves open.
var Bot = bots.Bot{
	Name:  "bubonic",
	About: "stutters along a side wall and leads its shots (ICS 413)",
	Params: paramsWith(bots.Param{
		Name: "gun", About: "which of its author's guns it uses",
		Choices: []string{"linear", "iterative", "guess-factor"},
	}),
	RunSimple: func(t *bots.SimpleTank) { newBubonic(t, triedGuns[int(t.Param("gun"))]).run() },
}

var triedGuns = [...]func() targeting.Gun{
	func() targeting.Gun { return targeting.Linear{} },
	func() targeting.Gun { return targeting.IterativeLinear{} },
	func() targeting.Gun { return &targeting.GuessFactor{} },
}

func paramsWith(own bots.Param) []bots.Param {
	return []bots.Param{
		{
			Name: "power", About: "the power of a shot at a moving tank",
			Value: 2, Min: rules.MinPower, Max: rules.MaxPower,
		},
		{Name: "backtrack", About: "how far it goes back after a hit", Value: 50, Max: 600},
		{Name: "sweep", About: "the radar's step, in degrees", Value: 45, Min: 1, Max: 180},
		own,
	}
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
	newGun           func() targeting.Gun
	guns             gunsByEnemy
	wiper            radar.Wiper // centred on the way from our wall to the open field

	// Only Bubonic 2 sets these.
	narrow     bots.Angle
	looksTwice bool

	way    float64    // 1 while patrolling north, -1 south
	goal   bots.Point // of the latest drive
	enemyY float64
	hit    bool // a shot has hit since the last step

	wiping     bool
	soughtName string // the only tank that the wiper is looking for, if any
	sighted    bool
	target     bots.ScannedRobot
	resting    map[string]bots.ScannedRobot // each tank's first sighting in the place where it was last seen
}

func newBubonic(t *bots.SimpleTank, newGun func() targeting.Gun) *bubonic {
	guns := bots.Memory[gunsByEnemy](t)
	if *guns == nil {
		*guns = gunsByEnemy{}
	}
	return &bubonic{
		SimpleTank: t, power: t.Param("power"), backtrack: t.Param("backtrack"), newGun: newGun, guns: *guns,
		wiper: radar.Wiper{Reach: 90, Step: bots.Angle(t.Param("sweep"))},
		goal:  t.Position(), enemyY: t.Field().Height / 2, resting: map[string]bots.ScannedRobot{},
	}
}

func (b *bubonic) run() {
	b.SetAdjustGunForRobotTurn(true)
	b.SetAdjustRadarForGunTurn(true)
	b.OnScannedRobot(b.recordSighting)
	b.OnBulletHit(func(bots.BulletHit) { b.hit = true })
	b.OnPaint(func() { overlay.Destination(b.SimpleTank, b.goal) })

	b.goToWall()
	b.OnHitWall(b.turnBackAtEnd)
	b.OnHitRobot(b.turnBackFromTank)
	for {
		b.attack()
		b.step()
	}
}

// goToWall drives into the nearer side wall, and faces north along it.
func (b *bubonic) goToWall() {
	field := b.Field()
	wallX := halfTank
	b.wiper.Centre = 90
	if b.Position().X > field.Width/2 {
		wallX = field.Width - halfTank
		b.wiper.Centre = 270
	}
	for {
		b.face(b.wiper.Centre + 180)
		b.drive(field.Width)
		b.face(0)
		b.way = math.Copysign(1, field.Height/2-b.Position().Y)
		if math.Abs(b.Position().X-wallX) < halfTank {
			return
		}
		// Another tank ended the drive, so go round it.
		b.attack()
		b.drive(b.way * 2 * rules.TankSize)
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
		b.drive(-b.way * b.backtrack)
		return
	}
	b.drive(b.way * (math.Abs(b.Position().Y-b.enemyY) + stepBeyond))
}

func (b *bubonic) drive(distance float64) {
	b.goal = b.Field().Clamp(b.Position().Project(b.Heading(), distance), halfTank)
	b.Ahead(distance)
}

func (b *bubonic) turnBackAtEnd(e bots.HitWall) {
	wall := b.Heading() + e.Bearing
	isTopOrBottom := math.Abs(wall.Cos()) > 0.5
	if isTopOrBottom {
		b.leave(wall)
	}
}

func (b *bubonic) turnBackFromTank(e bots.HitRobot) { b.leave(b.Heading() + e.Bearing) }

// leave turns the patrol away from something that lies on a heading.
func (b *bubonic) leave(heading bots.Angle) { b.way = -math.Copysign(1, heading.Cos()) }
