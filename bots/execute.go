package bots

import (
	"math"

	"tankd/internal/seat"
)

// execute ends the tick, and returns in the next once its events are handled. If the caller is waiting for an order
// to finish, it may sleep through further ticks in which neither that happens nor any handler is due.
func (t *SimpleTank) execute(awaited *float64) {
	if t.testing {
		panic(misuse("gave a blocking command inside a condition"))
	}
	if t.turn.Tick == 0 {
		t.greet()
	}
	for t.turn.Finished {
		t.inbox.deliverFinal()
		t.sleep(nil)
	}
	if t.pending != nil {
		awaited = nil
		if t.test(t.pending) {
			t.pending, t.turn.Orders.Scan = nil, true
		}
	}
	t.sleep(awaited)
	for _, c := range t.inbox.conditions {
		if t.test(c.holds) {
			t.inbox.add(&seat.Event{Kind: seat.Custom}, t.turn.Tick, c.priority, c)
		}
	}
	t.inbox.deliver()
}

// greet delivers the status of tick 0, which came before the bot could add a handler for it.
func (t *SimpleTank) greet() {
	if !t.greeted {
		t.greeted = true
		t.inbox.receive(t.turn)
		t.inbox.deliver()
	}
}

func (t *SimpleTank) sleep(awaited *float64) {
	t.awaited = awaited
	if !t.yield(struct{}{}) {
		panic(roundOver{})
	}
}

// await ends ticks, one at least, until an order is finished. The order is shared with the handlers and the arena,
// so a collision, or a handler's command of the same kind, can finish it too.
func (t *SimpleTank) await(order *float64) {
	for t.execute(order); *order != 0; {
		t.execute(order)
	}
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
