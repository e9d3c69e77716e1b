package host

import (
	"errors"
	"slices"
	"time"

	"tankd/internal/match/protocol"
)

const (
	// rejoinWithin is how long a round waits for a seat that left in the one before: time to restart a process.
	rejoinWithin = 5 * time.Second
	// desertedAfter is how long the match waits when every seat has gone: time to restart a broker.
	desertedAfter = 15 * time.Second
)

var (
	errDeserted = errors.New("every seat has left the match, or the broker has gone")
	errNoBody   = errors.New("did not say where its tank is")
)

// interval takes back the seats that were out, and has each tank in turn drive to its next start.
func (h *host) interval() {
	h.enter(protocol.Announcement{Phase: protocol.Placing})
	h.restAll()
	h.readmit()
	for _, c := range h.tanks {
		if c.out == nil && !c.placed {
			h.putBack(c)
		}
	}
	for _, c := range h.tanks {
		alone := func(other *chassis) bool { return other == c }
		if h.findLost(alone); c.out == nil {
			h.travel(c, h.nextStart(c))
		}
		h.findLost(alone)
	}
	h.begin()
}

// restAll brings every tank that is in the round to rest, and learns where.
func (h *host) restAll() { h.rest(h.tanks...) }

func (h *host) rest(tanks ...*chassis) {
	for _, c := range tanks {
		if c.out == nil {
			c.ask(protocol.Call{})
		}
	}
	for _, c := range tanks {
		if answer := c.insist(answerWithin + 10*h.scale.Tick); answer != nil && answer.Body == nil {
			c.putOut(errNoBody)
		}
	}
}

func (h *host) readmit() {
	h.await(rejoinWithin, func() bool {
		return !slices.ContainsFunc(h.remotes, func(r *remote) bool { return !r.present() && !r.givenUp })
	})
	for _, r := range h.remotes {
		h.mu.Lock()
		present, guest := r.present(), r.guest
		h.mu.Unlock()
		if r.givenUp = !present; !present {
			r.putOut(errAbsent)
			continue
		}
		wasOut := r.out != nil
		if r.out = nil; guest != r.briefed {
			r.briefed = guest
			h.brief([]*remote{r})
		} else if wasOut && r.chassis != nil {
			r.chassis.recall()
		}
	}
}

// recall asks a tank that was out where it is. If it cannot say, it has to be put down again.
func (c *chassis) recall() {
	c.h.rest(c)
	if c.placed = c.out == nil; c.placed {
		c.settle()
	}
	if !errors.Is(c.out, errAbsent) && !errors.Is(c.out, errSilent) {
		c.out = nil
	}
}

// awaitAnybody holds the match while no seat can be heard, and ends it if that lasts.
func (h *host) awaitAnybody() {
	anybody := func() bool { return len(h.remotes) == 0 || slices.ContainsFunc(h.remotes, (*remote).present) }
	if h.await(0, anybody) {
		return
	}
	h.request("Waiting for a seat to come back.")
	if !h.await(desertedAfter, anybody) {
		h.abandon(errDeserted)
	}
	h.request("")
}
