package bots

import (
	"math"

	"tankd/internal/seat"
)

// wait is what a blocked bot is waiting for: an order to finish, a condition to hold, or else just the next tick.
type wait struct {
	order     *float64
	condition func() bool
}

// over reports what can be told without running the bot's code.
func (w wait) over() bool { return w.condition == nil && (w.order == nil || *w.order == 0) }

// execute ends the tick, and returns in the next once its events are handled. If the caller would only call it
// again, it may sleep through further ticks, until the wait is over or a handler is due.
func (t *SimpleTank) execute(awaited wait) {
	if t.testing {
		panic(misuse("gave a blocking command inside a condition or OnPaint"))
	}
	if t.turn.Tick == 0 {
		t.deliverFirstStatus()
	}
	for t.turn.Finished {
		t.events.deliverFinal()
		t.sleep(wait{})
	}
	if t.pending != nil && t.test(t.pending) {
		// As in Robocode, a WaitFor whose condition holds at the end of a tick makes the radar scan.
		t.pending = nil
		t.turn.Orders.Scan = true
	}
	t.paint()
	t.sleep(awaited)
	for _, c := range t.events.conditions {
		if t.test(c.holds) {
			t.events.add(&seat.Event{Kind: seat.Custom}, t.turn.Tick, c.priority, c)
		}
	}
	t.events.deliver()
}

// deliverFirstStatus delivers the status of tick 0, which came before the bot could add a handler for it.
func (t *SimpleTank) deliverFirstStatus() {
	if !t.firstStatusDelivered {
		t.firstStatusDelivered = true
		t.events.receive(t.turn)
		t.events.deliver()
	}
}

func (t *SimpleTank) sleep(awaited wait) {
	t.awaited = awaited
	if !t.yield(struct{}{}) {
		panic(roundOver{})
	}
}

// await ends ticks, one at least, until an order is finished. The order is shared with the handlers and the arena,
// so a collision, or a handler's command of the same kind, can finish it too.
func (t *SimpleTank) await(order *float64) {
	t.execute(wait{order: order})
	for *order != 0 {
		t.execute(wait{order: order})
	}
}

// mayKeepSleeping reports whether none of the bot's conditions holds. It runs outside the coroutine, where a panic
// cannot be reported. So if a condition panics it returns false, and the woken bot meets the same panic.
func (t *SimpleTank) mayKeepSleeping() (may bool) {
	defer func() {
		if t.testing {
			t.testing = false
			_ = recover()
		}
	}()
	holds := func(condition func() bool) bool { return condition != nil && t.test(condition) }
	return !holds(t.awaited.condition) && !holds(t.pending)
}

func (t *SimpleTank) test(condition func() bool) bool {
	t.testing = true
	holds := condition()
	t.testing = false
	return holds
}

// number passes on an argument that is a number, and disables the bot for one that is not.
func number[T ~float64](x T, what string) float64 {
	if math.IsNaN(float64(x)) {
		panic(misuse("ordered NaN as " + what))
	}
	return float64(x)
}
