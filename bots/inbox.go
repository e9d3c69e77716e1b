package bots

import (
	"slices"

	"tankd/internal/seat"
)

// Priorities run from Death's to RoundEnded's. A bot may choose only those from 0 to maxChosen.
const (
	mainLevel   = -2 // below every event
	maxChosen   = 99
	maxPriority = 110
)

var usualPriorities = [seat.Kinds]int{
	seat.RoundEnded: maxPriority, seat.Win: 100, seat.BattleEnded: 100, seat.Status: 99, seat.Custom: 80,
	seat.RobotDeath: 70, seat.BulletMissed: 60, seat.BulletHitBullet: 55, seat.BulletHit: 50,
	seat.HitRobot: 40, seat.HitWall: 30, seat.HitByBullet: 20, seat.ScannedRobot: 10, seat.Death: -1,
}

// letter is an event waiting to be handled.
type letter struct {
	seat.Event
	tick, priority int
	condition      *condition // of a custom event
}

// final reports whether the event is about the end of a tank or a round. Those never expire.
func (l *letter) final() bool { return l.priority < 0 || l.priority > maxChosen }

// precedes puts older events first, then more important ones, then nearer sightings and collisions that are our fault.
func (l *letter) precedes(o *letter) bool {
	switch {
	case l.tick != o.tick:
		return l.tick < o.tick
	case l.priority != o.priority:
		return l.priority > o.priority
	case l.Kind != o.Kind:
		return false
	}
	return o.Distance-l.Distance >= 1 || (l.MyFault && !o.MyFault)
}

type condition struct {
	priority int
	holds    func() bool
	handler  func()
}

// inbox queues a bot's events and decides which may be handled now.
type inbox struct {
	queue      []letter
	handlers   [seat.Kinds][]func(*letter)
	priorities [seat.Kinds]int
	conditions []*condition

	current       letter // the event whose handlers were started last
	level         int    // the priority of the innermost running handler
	interruptible [maxPriority - mainLevel + 1]bool
	abandoning    bool // that handler is being unwound
}

func newInbox() inbox {
	return inbox{priorities: usualPriorities, level: mainLevel, current: letter{tick: -1}}
}

// mark is whether a new event of a priority abandons the running handler of that priority.
func (in *inbox) mark(priority int) *bool { return &in.interruptible[priority-mainLevel] }

// receive queues a tick's events and drops those that have waited for two ticks.
func (in *inbox) receive(turn *seat.Turn) {
	if len(in.queue) > 0 {
		in.expire(turn.Tick - 2)
	}
	// A status that nobody handles still matters if it can interrupt a handler or hold up the queue.
	status := in.priorities[seat.Status]
	if len(in.handlers[seat.Status]) > 0 || in.level >= status || status != maxChosen {
		in.add(&seat.Event{Kind: seat.Status}, turn.Tick, status, nil)
	}
	for i := range turn.Events {
		e := &turn.Events[i]
		in.add(e, turn.Tick, in.priorities[e.Kind], nil)
	}
}

func (in *inbox) expire(upTo int) {
	for i := 0; i < len(in.queue) && in.queue[i].tick <= upTo; {
		if in.queue[i].final() {
			i++
		} else {
			in.remove(i)
		}
	}
}

func (in *inbox) add(e *seat.Event, tick, priority int, c *condition) {
	in.queue = append(in.queue, letter{*e, tick, priority, c})
	q := in.queue
	for i := len(q) - 1; i > 0 && q[i].precedes(&q[i-1]); i-- {
		q[i], q[i-1] = q[i-1], q[i]
	}
}

func (in *inbox) remove(i int) { in.queue = append(in.queue[:i], in.queue[i+1:]...) }

// take moves an event out of the queue, to be the current one.
func (in *inbox) take(i int) {
	in.current = in.queue[i]
	in.remove(i)
}

// due reports whether the head of the queue starts or abandons a handler, after discarding events that have none.
// Only the head counts: whatever is behind one that must wait, waits too.
func (in *inbox) due() bool {
	for len(in.queue) > 0 {
		head := &in.queue[0]
		switch {
		case head.priority < in.level:
			return false
		case head.priority == in.level:
			return *in.mark(in.level)
		case head.condition != nil || len(in.handlers[head.Kind]) > 0 || len(in.conditions) > 0:
			return true // with conditions, a custom event may yet be queued ahead of it
		}
		in.take(0)
	}
	return false
}

// deliver runs the handlers that are due.
func (in *inbox) deliver() {
	for in.due() {
		if in.queue[0].priority == in.level {
			*in.mark(in.level) = false
			in.abandoning = true
			panic(interrupted{})
		}
		in.handle(0)
	}
}

// deliverFinal runs the handlers of final events, whatever handler was holding them back.
func (in *inbox) deliverFinal() {
	for {
		i := slices.IndexFunc(in.queue, func(l letter) bool { return l.final() })
		if i < 0 {
			return
		}
		in.handle(i)
	}
}

// handle runs an event's handlers until they end or are abandoned.
func (in *inbox) handle(i int) {
	in.take(i)
	// The outer handler may be in a deferred call, on its way out.
	outer, outerAbandoning, priority := in.level, in.abandoning, in.current.priority
	defer func() {
		abandoned := in.abandoning
		in.level, in.abandoning = outer, outerAbandoning
		*in.mark(priority) = false
		if !abandoned {
			return
		}
		if cause := recover(); cause != nil && cause != (interrupted{}) {
			panic(cause) // from one of the handler's deferred calls
		}
	}()
	in.level, in.abandoning = priority, false
	if c := in.current.condition; c != nil {
		c.handler()
		return
	}
	switch handlers := in.handlers[in.current.Kind]; len(handlers) {
	case 0:
	case 1:
		handlers[0](&in.current)
	default:
		event := in.current // a handler that blocks lets later events through
		for _, handler := range handlers {
			in.current = event
			handler(&in.current)
		}
	}
}
