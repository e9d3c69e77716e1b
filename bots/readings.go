package bots

import (
	"fmt"
	"math/rand/v2"

	"tankd/arena/rules"
	"tankd/internal/seat"
)

// SimpleTank is what a simple bot commands (Robocode's Robot): readings, handlers and blocking commands.
type SimpleTank struct {
	player *player
	round  seat.Round
	turn   *seat.Turn
	yield  func(struct{}) bool

	awaited wait
	pending func() bool // the condition of the WaitFor in progress
	testing bool        // a condition is being tested, or a painter is at work

	painters []func()

	firstStatusDelivered bool
	stopped              bool
	radarFromBodyChosen  bool
	events               eventQueue
}

func (t *SimpleTank) owner() *player { return t.player }

// Name returns what other bots' events call this tank.
func (t *SimpleTank) Name() string { return t.round.Name }

// Field returns the size of the battlefield.
func (t *SimpleTank) Field() Field { return Field{t.round.Width, t.round.Height} }

// Round returns the number of this round, from 1.
func (t *SimpleTank) Round() int { return t.round.Number }

// Rounds returns how many rounds the battle has, or 0 if that is not set.
func (t *SimpleTank) Rounds() int { return t.round.Of }

// Tick returns the time since the round began.
func (t *SimpleTank) Tick() int { return t.turn.Tick }

// Others returns how many opponents are alive.
func (t *SimpleTank) Others() int { return t.turn.Others }

// Position returns where the tank's centre is.
func (t *SimpleTank) Position() Point { return Point{t.turn.X, t.turn.Y} }

// Heading returns the way the hull points.
func (t *SimpleTank) Heading() Angle { return Radians(t.turn.Heading) }

// GunHeading returns the way the gun points.
func (t *SimpleTank) GunHeading() Angle { return Radians(t.turn.GunHeading) }

// RadarHeading returns the way the radar points.
func (t *SimpleTank) RadarHeading() Angle { return Radians(t.turn.RadarHeading) }

// Velocity returns the units moved each tick, negative when backing.
func (t *SimpleTank) Velocity() float64 { return t.turn.Velocity }

// Energy returns the energy left, less a shot ordered in this tick. At 0 the tank cannot drive, turn its hull or fire.
func (t *SimpleTank) Energy() float64 { return t.turn.Energy - t.turn.Orders.Fire }

// GunHeat returns the gun's heat, with that of a shot ordered in this tick. The gun fires only at 0.
func (t *SimpleTank) GunHeat() float64 {
	if power := t.turn.Orders.Fire; power != 0 {
		return t.turn.GunHeat + rules.GunHeat(power)
	}
	return t.turn.GunHeat
}

// Rand returns the bot's own source of random numbers. The battle's seed fixes it, so a battle can be repeated.
func (t *SimpleTank) Rand() *rand.Rand { return t.player.random }

// Param returns the value of one of the bot's Params.
func (t *SimpleTank) Param(name string) float64 {
	i := t.player.bot.param(name)
	if i < 0 {
		panic(misuse(fmt.Sprintf("read the parameter %q, which is not in its Params,", name)))
	}
	return t.player.bot.Params[i].Value
}

// Sensors is what a tank with motors measures, noise and all. What it has no sensor for is 0.
type Sensors struct {
	// Position and Heading are the tank's own estimate, which the other readings follow on a short leash.
	Position Point
	Heading  Angle

	GyroPerSecond           Angle   // positive to the right
	LeftMetres, RightMetres float64 // each track's travel, by its encoder
	LeftDuty, RightDuty     float64 // each track's power, from -1 to 1
	BatteryVolts            float64
}

// Sensors returns the raw readings of a real or simulated tank, and false on ideal physics.
func (t *SimpleTank) Sensors() (Sensors, bool) {
	if !t.turn.Driven {
		return Sensors{}, false
	}
	at, raw := t.turn.Measured, t.turn.Sensors
	return Sensors{
		Position: Point{at.X, at.Y}, Heading: Radians(at.Heading).Absolute(),
		GyroPerSecond: Radians(raw.GyroRadiansPerSecond),
		LeftMetres:    raw.LeftMetres, RightMetres: raw.RightMetres,
		LeftDuty: raw.LeftDuty, RightDuty: raw.RightDuty, BatteryVolts: raw.BatteryVolts,
	}, true
}
