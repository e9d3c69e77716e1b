package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/control"
	"tankd/hal"
	"tankd/internal/field"
	"tankd/internal/match/protocol"
	"tankd/internal/quantity"
	"tankd/internal/tank/rig"
	"tankd/internal/watch/monitor"
)

const (
	// answerWithin is for a call that needs no person. Coming to rest may take ten ticks more.
	answerWithin = 10 * time.Second
	// soundings of the network, with half as much again for luck, give the time that a turn needs.
	soundings = 8
)

// setUp returns once every seat is taken, placed and armed. Whoever drops out before then frees the seat.
func (h *host) setUp() error {
	for h.ctx.Err() == nil {
		h.gather()
		if err := h.agree(); err != nil {
			return err
		}
		if h.allIn() {
			h.enter(protocol.Announcement{Phase: protocol.Placing})
			h.place(h.tanks, func(c *chassis) arena.Pose { return c.mark })
		}
		if h.allIn() {
			h.begin()
			break
		}
		h.unseatFailures()
	}
	return context.Cause(h.ctx)
}

func (h *host) allIn() bool {
	return h.ctx.Err() == nil && !slices.ContainsFunc(h.remotes, func(r *remote) bool { return r.out != nil })
}

func (h *host) unseatFailures() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, r := range h.remotes {
		if r.out != nil && !r.gone() {
			h.send(r.name, r.guest, protocol.Call{Refusal: "it " + r.out.Error()})
			delete(h.roster, r.name)
		}
	}
}

func (h *host) gather() {
	h.remotes, h.tanks = nil, nil
	h.mu.Lock()
	h.closed = false
	h.mu.Unlock()
	h.enter(protocol.Announcement{Phase: protocol.Gathering})
	for full := false; !full && h.ctx.Err() == nil; {
		var names []string
		full = h.await(protocol.AnnounceEvery, func() bool {
			h.dropAbsent()
			names = slices.Sorted(maps.Keys(h.roster))
			if h.closed = len(names) == h.Seats; h.closed {
				for _, name := range names {
					r := h.roster[name]
					r.briefed, r.out = r.guest, nil
					h.remotes = append(h.remotes, r)
				}
			}
			return h.closed
		})
		if !full {
			h.request(fmt.Sprintf("Waiting for %d of %d seats. %s", h.Seats-len(names), h.Seats, listed("Seated", names)))
		}
	}
	for _, r := range h.remotes {
		if tank := r.hello.Tank; tank != nil {
			r.chassis = &chassis{remote: r, Tank: *tank}
			h.tanks = append(h.tanks, r.chassis)
		}
	}
}

func listed(title string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return title + ": " + strings.Join(names, ", ") + "."
}

// layField puts the field on the smallest floor that anyone knows of, inside the widest margin. All floors share
// their bottom left corner. The tick is that of the host's own configuration, for want of any other.
func (h *host) layField() (err error) {
	c := h.Config
	for i, tank := range h.tanks {
		narrow := func(side *quantity.Length, key string, to float64) {
			if i == 0 && !c.IsSet(key) || quantity.Length(to) < *side {
				*side = quantity.Length(to)
			}
		}
		narrow(&c.Floor.Width, "floor.width", tank.FloorWidth)
		narrow(&c.Floor.Height, "floor.height", tank.FloorHeight)
		if i == 0 && !c.IsSet("floor.margin") || quantity.Length(tank.Margin) > c.Floor.Margin {
			c.Floor.Margin = quantity.Length(tank.Margin)
		}
		c.Tank.Length, c.Tank.Width = 0, 0 // each tank judges for itself whether the margin will do
	}
	if 2*c.Floor.Margin >= min(c.Floor.Width, c.Floor.Height) {
		return c.Errorf("floor.margin", "the widest margin, %v, leaves no field on the smallest floor: give every tank the same floor", c.Floor.Margin)
	}
	h.scale, err = field.NewScale(c, rig.NominalModel(h.Config), hal.MetresPerSecond(math.Inf(1)))
	h.terms = protocol.Terms{
		FloorWidth: float64(c.Floor.Width), FloorHeight: float64(c.Floor.Height),
		Width: c.Field.Width, Height: c.Field.Height, Unit: float64(h.scale.Unit),
	}
	h.scene.Floor, h.scene.Scale = monitor.FloorOf(&c), h.scale
	return err
}

// agree finds the tick that the slowest tank and the slowest connection can keep, and gives everyone the terms.
func (h *host) agree() error {
	if err := h.layField(); err != nil || h.ctx.Err() != nil {
		return err
	}
	speed, tick := h.Speed, h.scale.Tick
	if slices.ContainsFunc(h.tanks, func(c *chassis) bool { return !c.Simulated }) {
		speed = 1
	}
	if len(h.tanks) > 0 && !h.Config.IsSet("field.tick") {
		tick = 0
	}
	for sounding := 0; sounding == 0 || speed == 1 && sounding < soundings; sounding++ {
		tick = max(tick, h.brief(h.remotes))
		for _, r := range h.remotes {
			if answer, waited := r.wait(0); answer != nil && speed == 1 && sounding > 0 {
				tick = max(tick, min(waited*3/2, mostPatience).Truncate(control.Period)+control.Period)
			}
		}
	}
	if !h.allIn() {
		return nil
	}
	h.scale.Tick, h.scene.Scale.Tick, h.terms.Tick = tick, tick, tick.Seconds()
	h.mu.Lock()
	h.pace.set(tick, speed)
	h.mu.Unlock()
	h.brief(h.remotes)
	h.notef("%v", h.scale)
	return h.chooseMarks()
}

// brief sends the terms as they stand, and returns the longest tick that is needed on them.
func (h *host) brief(remotes []*remote) (tick time.Duration) {
	for _, r := range remotes {
		r.ask(protocol.Call{Terms: new(h.terms)})
	}
	for _, r := range remotes {
		answer := r.insist(answerWithin)
		switch {
		case answer == nil || r.chassis == nil:
		case answer.Needs == nil:
			r.putOut(errNoNeeds)
		default:
			r.chassis.allowance, r.chassis.placed = answer.Needs.Allowance, false
			tick = max(tick, time.Duration(answer.Needs.Tick*float64(time.Second)).Round(control.Period))
		}
	}
	return tick
}

var errNoNeeds = errors.New("did not say what its tank needs")

// chooseMarks spreads the tanks over a grid, in reading order. It depends on nothing but their number, so the marks
// can be taped to the floor for good.
func (h *host) chooseMarks() error {
	field, count := h.scale.Field, len(h.tanks)
	var columns int
	var width, height float64
	for across := 1; across <= count; across++ {
		w, l := field.Width/float64(across), field.Height/math.Ceil(float64(count)/float64(across))
		if min(w, l) > min(width, height) {
			columns, width, height = across, w, l
		}
	}
	for i, c := range h.tanks {
		c.reach = math.Hypot(c.Length, c.Width)/2/h.terms.Unit + rules.MaxVelocity*c.Stopping/h.terms.Tick + h.scale.Leash.Distance
		if count > 1 && min(width, height) < max(2*c.reach, rules.TankSize) {
			return h.Config.Errorf("floor.width", "%d tanks the size of %s cannot keep apart on this floor: use a larger one, or fewer seats", count, c.name)
		}
		c.mark = arena.Pose{X: width * (float64(i%columns) + 0.5), Y: field.Height - height*(float64(i/columns)+0.5)}
		c.at = c.mark
	}
	return nil
}

// begin counts down to a round, or to the rest of one.
func (h *host) begin() {
	for _, c := range h.tanks {
		c.start = c.at
	}
	h.enter(protocol.Announcement{Phase: protocol.Countdown})
	second := time.Duration(float64(time.Second) * float64(h.pace.Period) / float64(h.scale.Tick))
	for count := 3; count > 0 && h.ctx.Err() == nil; count-- {
		if h.pace.Period >= h.scale.Tick {
			h.notef("starting in %d", count)
		}
		h.request(fmt.Sprintf("Stand clear: starting in %d. %s", count, listed("Armed", h.armed())))
		h.pause(min(second, time.Second))
	}
	h.request("")
	h.enter(protocol.Announcement{Phase: protocol.Playing})
	h.pace.Restart()
}

func (h *host) armed() (names []string) {
	for _, c := range h.tanks {
		if c.placed && c.out == nil {
			names = append(names, c.name)
		}
	}
	return names
}
