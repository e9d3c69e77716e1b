// Package bots is what a bot's author sees: a tank to command, the events that reach it, and some geometry.
//
// A bot is a function that plays one round. It adds its handlers and then gives commands, usually in an endless loop:
//
//	var Bot = bots.Bot{Name: "circler", About: "drives in circles and fires at what it sees", Run: run}
//
//	func run(t *bots.Tank) {
//		t.OnScannedRobot(func(bots.ScannedRobot) { t.SetFire(3) })
//		for {
//			t.SetTurnRight(360)
//			t.Ahead(400)
//		}
//	}
//
// Commands and events have Robocode's names and meanings. Distances are in game units from the bottom left corner
// of the field, time is in ticks, and an [Angle] is in degrees, clockwise from north.
//
// A bot is one thread of control: its tank is not for use from other goroutines. Many copies of it play at once,
// so it keeps its state in local variables and in [Memory], never in package variables.
package bots

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"tankd/internal/seat"
)

// Bot describes a bot. Exactly one of Run and RunSimple is set.
type Bot struct {
	// Name is what the command line calls the bot: lower-case letters, digits, - and _, starting with a letter.
	Name string
	// About says in one line what it does.
	About string
	// Params are numbers that can be set from the command line.
	Params []Param

	// Run plays one round as an advanced bot. If it returns, the handlers go on being called. When the round ends,
	// the command in progress does not return, and deferred calls run.
	Run func(*Tank)
	// RunSimple is Run for a simple bot. That has only blocking commands, but it gets aim assist and takes no damage
	// from walls.
	RunSimple func(*SimpleTank)
}

// Param is a number that tunes a bot, which reads it with [SimpleTank.Param].
type Param struct {
	Name, About string
	// Value is used unless the command line gives another, which must be from Min to Max.
	Value, Min, Max float64
	// Choices, if set, takes the place of Min and Max. The command line gives one of these names,
	// and Value is its index.
	Choices []string
}

// check reports a value that the parameter cannot have.
func (p Param) check() error {
	least, most := p.Min, p.Max
	if len(p.Choices) > 0 {
		least, most = 0, float64(len(p.Choices)-1)
		if p.Value != math.Trunc(p.Value) {
			return fmt.Errorf("%s must be the index of a choice, not %g", p.Name, p.Value)
		}
	}
	inRange := p.Value >= least && p.Value <= most // false for NaN
	if !inRange {
		return fmt.Errorf("%s must be from %g to %g, not %g", p.Name, least, most, p.Value)
	}
	if i := slices.IndexFunc(p.Choices, func(c string) bool { return !validName.MatchString(c) }); i >= 0 {
		return fmt.Errorf("%s cannot have a choice named %q; %s", p.Name, p.Choices[i], nameRule)
	}
	return nil
}

const nameRule = "use up to 32 lower-case letters, digits, - and _, starting with a letter"

var validName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,31}$`)

// Check reports what is wrong with the description, or nil if nothing is.
func (b Bot) Check() error {
	if !validName.MatchString(b.Name) {
		return fmt.Errorf("%q cannot name a bot; %s", b.Name, nameRule)
	}
	if (b.Run == nil) == (b.RunSimple == nil) {
		return errors.New(b.Name + " must set exactly one of Run and RunSimple")
	}
	for i, p := range b.Params {
		switch {
		case !validName.MatchString(p.Name):
			return fmt.Errorf("%q cannot name a parameter of %s; %s", p.Name, b.Name, nameRule)
		case b.param(p.Name) != i:
			return fmt.Errorf("%s has two parameters named %s", b.Name, p.Name)
		}
		if err := p.check(); err != nil {
			return fmt.Errorf("%s's %w", b.Name, err)
		}
	}
	return nil
}

// With returns a copy of the bot in which one parameter has another value.
func (b Bot) With(param string, value float64) (Bot, error) {
	i := b.param(param)
	if i < 0 {
		return b, fmt.Errorf("%s has no parameter %q", b.Name, param)
	}
	b.Params = slices.Clone(b.Params)
	b.Params[i].Value = value
	return b, b.Check()
}

func (b Bot) param(name string) int {
	return slices.IndexFunc(b.Params, func(p Param) bool { return p.Name == name })
}

// Seat returns a fresh player, with an empty memory, to enter in one battle of the arena.
func (b Bot) Seat() seat.Seat { return &player{bot: b} }

// Memory returns the bot's one value of type T, which starts as zero and lasts through all the rounds of a battle.
// It stands in for a Robocode bot's static fields. The tank may be a *Tank or a *SimpleTank.
func Memory[T any](tank interface{ owner() *player }) *T {
	p := tank.owner()
	for _, kept := range p.memory {
		if value, ok := kept.(*T); ok {
			return value
		}
	}
	value := new(T)
	p.memory = append(p.memory, value)
	return value
}
