package bots

import (
	"fmt"
	"math"
	"slices"

	"tankd/arena/rules"
	"tankd/internal/seat"
)

// Tank is what an advanced bot commands (Robocode's AdvancedRobot). To all that a simple bot has, it adds commands
// that only give an order and return at once, so that the tank can drive, turn, aim and fire in the same tick.
// A new order replaces the old one of its kind, and nothing happens until Execute or a blocking command.
type Tank struct{ SimpleTank }

// Execute ends the tick. It returns in the next one, after that tick's events have been handled.
func (t *Tank) Execute() { t.execute(wait{}) }

// SetAhead orders a drive forward. The distance, like any turn, may be infinite.
func (t *Tank) SetAhead(distance float64) { t.orderDrive(distance) }

// SetBack orders a drive backward.
func (t *Tank) SetBack(distance float64) { t.orderDrive(-distance) }

// SetTurnRight orders a turn of the hull to the right.
func (t *Tank) SetTurnRight(by Angle) { t.orderTurn(by) }

// SetTurnLeft orders a turn of the hull to the left.
func (t *Tank) SetTurnLeft(by Angle) { t.orderTurn(-by) }

// SetTurnGunRight orders a turn of the gun to the right.
func (t *Tank) SetTurnGunRight(by Angle) { t.orderGunTurn(by) }

// SetTurnGunLeft orders a turn of the gun to the left.
func (t *Tank) SetTurnGunLeft(by Angle) { t.orderGunTurn(-by) }

// SetTurnRadarRight orders a turn of the radar to the right.
func (t *Tank) SetTurnRadarRight(by Angle) { t.orderRadarTurn(by) }

// SetTurnRadarLeft orders a turn of the radar to the left.
func (t *Tank) SetTurnRadarLeft(by Angle) { t.orderRadarTurn(-by) }

// SetFire orders a shot with a power from 0.1 to 3, and reports whether there will be one: a hot gun ignores it.
// The shot leaves along the gun's present heading, before any turn ordered in the same tick.
func (t *Tank) SetFire(power float64) bool { return t.orderShot(power) }

// SetMaxVelocity limits the speed, to 8 at most.
func (t *Tank) SetMaxVelocity(speed float64) {
	t.turn.Orders.MaxVelocity = min(math.Abs(number(speed, "a speed limit")), rules.MaxVelocity)
}

// SetMaxTurnRate limits the hull's turn in one tick, to 10° at most.
func (t *Tank) SetMaxTurnRate(rate Angle) {
	t.turn.Orders.MaxTurnRate = min(math.Abs(rules.Radians(number(rate, "a turn rate"))), rules.MaxTurnRate)
}

// SetStop is Stop without ending the tick.
func (t *Tank) SetStop() { t.orderStop(false) }

// SetStopOverwrite is StopOverwrite without ending the tick.
func (t *Tank) SetStopOverwrite() { t.orderStop(true) }

// SetResume is Resume without ending the tick.
func (t *Tank) SetResume() { t.orderResume() }

// DistanceRemaining returns what is left of the drive, which is exactly 0 once it is over.
func (t *Tank) DistanceRemaining() float64 { return t.turn.Orders.Distance }

// TurnRemaining returns what is left of the hull's turn.
func (t *Tank) TurnRemaining() Angle { return remaining(t.turn.Orders.Turn) }

// GunTurnRemaining returns what is left of the gun's turn.
func (t *Tank) GunTurnRemaining() Angle { return remaining(t.turn.Orders.GunTurn) }

// RadarTurnRemaining returns what is left of the radar's turn.
func (t *Tank) RadarTurnRemaining() Angle { return remaining(t.turn.Orders.RadarTurn) }

// remaining rounds as Robocode does for these three readings, which is not quite as it does for headings.
func remaining(radians float64) Angle { return Angle(radians * (180 / math.Pi)) }

// WaitFor ends ticks, one at least, until a condition holds. The condition must only read: it may be tested
// several times in a tick.
func (t *Tank) WaitFor(condition func() bool) {
	t.pending = condition
	t.execute(wait{condition: condition})
	for !t.test(condition) {
		t.execute(wait{condition: condition})
	}
	t.pending = nil
}

// When adds a custom event: the handler runs in each tick in which the condition holds, until cancel is called.
// The priority is from 0 to 99, and Robocode's usual one is 80. The condition must not give commands.
func (t *Tank) When(priority int, holds func() bool, handler func()) (cancel func()) {
	q := &t.events
	added := &condition{validPriority(priority), holds, handler}
	q.conditions = append(q.conditions, added)
	return func() {
		// A copy, in case a condition cancels itself while the list is being gone through.
		q.conditions = slices.DeleteFunc(slices.Clone(q.conditions), func(c *condition) bool { return c == added })
	}
}

// SetEventPriority gives a kind of event another priority, from 0 to 99, for the rest of the round:
//
//	t.SetEventPriority(bots.ScannedRobot{}, 60)
func (t *Tank) SetEventPriority(kind Event, priority int) {
	t.events.priorities[kind.kind()] = validPriority(priority)
}

// SetInterruptible chooses whether a new event of the running handler's priority abandons that handler,
// while it is in a blocking command, rather than waiting for it. The choice lasts until the handler ends.
func (t *Tank) SetInterruptible(interruptible bool) {
	*t.events.interruptibleAt(t.events.level) = interruptible
}

// ClearAllEvents forgets the events that are waiting, except those about the end of the tank or the round.
func (t *Tank) ClearAllEvents() { t.events.expire(t.turn.Tick) }

// OnStatus adds a handler that runs in every tick, before those of other events (priority 99).
// In tick 0 it runs when the bot first ends its tick.
func (t *Tank) OnStatus(handler func(Status)) {
	t.on(seat.Status, func(e *queuedEvent) { handler(Status{e.tick}) })
}

// validPriority returns a priority that a bot may choose, and disables the bot for any other.
func validPriority(priority int) int {
	if priority < 0 || priority > maxChosen {
		panic(misuse(fmt.Sprintf("chose the priority %d, which is not from 0 to %d,", priority, maxChosen)))
	}
	return priority
}
