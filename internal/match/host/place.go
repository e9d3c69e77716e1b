package host

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tankd/arena"
	"tankd/internal/match/protocol"
)

var errAdrift = errors.New("is lost even straight from its mark: run tankd calibrate, or widen floor.margin")

// findLost has tanks that no longer know where they are put down afresh. The game waits, and their bots notice nothing.
func (h *host) findLost(among func(*chassis) bool) {
	for _, c := range h.tanks {
		if !c.lost() || !among(c) || h.ctx.Err() != nil {
			continue
		}
		if h.phase() != protocol.Playing {
			h.relocate(c)
			continue
		}
		h.enter(protocol.Announcement{Phase: protocol.Placing})
		h.restAll()
		h.bringBack(c)
		h.begin()
	}
}

// relocate has a tank put on a mark, unless a lidar finds it first.
func (h *host) relocate(c *chassis) {
	const findsItselfWithin = 3 * time.Second
	h.request(c.name + " no longer knows where it is.")
	c.stand(findsItselfWithin)
	h.rest(c)
	if c.lost() {
		h.putBack(c)
	}
}

// stand lets time pass for a tank that is at rest. A simulated one's passes only while it follows plans.
func (c *chassis) stand(lasts time.Duration) {
	if !c.Simulated {
		c.h.pause(lasts)
		return
	}
	for stood := time.Duration(0); stood < lasts && c.lost() && c.h.ctx.Err() == nil; stood += c.h.scale.Tick {
		c.Follow(arena.Plan{From: c.at, To: c.at})
		c.ask(protocol.Call{})
		c.collect()
	}
}

// bringBack relocates a tank, and drives it to where the game has it.
func (h *host) bringBack(c *chassis) {
	goal := c.at
	h.relocate(c)
	// Getting back to a far corner may use up the allowance, so a little more is borne, or the tank would never arrive.
	c.reprieve = 1.3 * c.allowance
	if h.travel(c, goal); c.lost() {
		c.putOut(errAdrift)
	}
	c.reprieve = min(1.1*c.last.Uncertainty, c.reprieve)
	c.at = goal // if it could not get there, the leash brings the game to the tank
}

func (h *host) phase() protocol.Phase {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.announcement.Phase
}

// putBack has a person put one tank on a mark again.
func (h *host) putBack(c *chassis) {
	c.attendance.PutBack++
	to := h.freeMark(c)
	h.place([]*chassis{c}, func(*chassis) arena.Pose { return to })
}

// freeMark is the nearest mark from which the tank can drive back to where it is, or else any that is free.
// With none free, the person has to measure.
func (h *host) freeMark(c *chassis) arena.Pose {
	var free []arena.Pose
	for _, other := range h.tanks {
		if h.hasRoom(c, other.mark) {
			free = append(free, other.mark)
		}
	}
	slices.SortStableFunc(free, func(a, b arena.Pose) int { return cmp.Compare(apart(a, c.at), apart(b, c.at)) })
	if i := slices.IndexFunc(free, func(mark arena.Pose) bool { return h.clearWay(c, mark, c.at) }); i >= 0 {
		return free[i]
	}
	return append(free, c.at)[0]
}

// place has tanks put down and armed, however long that takes their owners.
func (h *host) place(tanks []*chassis, where func(*chassis) arena.Pose) {
	for _, c := range tanks {
		c.at, c.placed, c.reprieve = where(c), false, 0
		if !c.Simulated {
			h.Note(h.instruction(c))
		}
		c.ask(protocol.Call{Place: new(protocol.Pose(c.at))})
	}
	for waiting, asked := slices.Clone(tanks), time.Now(); len(waiting) > 0 && h.ctx.Err() == nil; {
		h.await(protocol.AnnounceEvery, func() bool {
			return slices.ContainsFunc(waiting, func(c *chassis) bool { return c.answer != nil })
		})
		waiting = slices.DeleteFunc(waiting, (*chassis).confirmPlace)
		again := time.Since(asked) > askAgainAfter
		var instructions []string
		for _, c := range waiting {
			instructions = append(instructions, "P"+h.instruction(c)[1:]+".")
			if again {
				asked = time.Now()
				h.send(c.name, c.briefed, c.call)
			}
		}
		if len(waiting) > 0 {
			h.request(strings.Join(append(instructions, listed("Armed", h.armed())), " "))
		}
	}
	h.request("")
}

// confirmPlace reports whether there is no more to wait for.
func (c *chassis) confirmPlace() bool {
	answer, _ := c.wait(0)
	if answer != nil && answer.Body == nil {
		c.putOut(errNoBody)
	}
	if c.placed = answer != nil && c.out == nil; c.placed && !c.Simulated {
		c.h.notef("%s is armed", c.name)
	}
	return c.placed || c.out != nil
}

func (h *host) instruction(c *chassis) string {
	return fmt.Sprintf("put %s %s, and arm it", c.name, protocol.Directions(h.scale.OnFloor(c.at)))
}
