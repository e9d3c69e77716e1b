package host

import (
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	"tankd/internal/match/protocol"
)

// ErrTaken is wrapped by the error of a host that finds another running its match.
var ErrTaken = errors.New("another host is running this match")

// line is what has been heard from a seat. It is guarded by the host's lock.
type line struct {
	guest string // the process that holds the seat
	heard time.Time
	left  bool
	// rival is another process that has been asking for the seat since rivalSince.
	rival      string
	rivalSince time.Time

	asked      uint64
	answer     *protocol.Message // to that call
	answeredAt time.Time
	report     *protocol.Body // the newest, however late it came
}

func (r *remote) present() bool {
	return !r.left && time.Since(r.heard) < protocol.LostAfter(r.h.pace.tick)
}

// listenForAnother keeps a second host from saying a word to the seats of the first.
func (h *host) listenForAnother() error {
	select {
	case <-h.connection.Up():
		h.pause(4 * protocol.AnnounceEvery)
	case <-h.ctx.Done():
	}
	return context.Cause(h.ctx)
}

func (h *host) receive(topic string, payload []byte) {
	if topic == h.topics.Host() {
		h.hearHost(payload)
		return
	}
	name := path.Base(topic)
	m, err := protocol.Parse[protocol.Message](payload)
	if !protocol.IsName(name) {
		return
	}
	h.mu.Lock()
	note := h.hearSeat(name, &m, err)
	h.mu.Unlock()
	if note != "" {
		h.Note(note)
	}
	select {
	case h.changed <- struct{}{}:
	default:
	}
}

func (h *host) hearHost(payload []byte) {
	a, err := protocol.Parse[protocol.Announcement](payload)
	if err != nil || a.Host == h.id || a.Phase == protocol.Over || a.Phase == protocol.Stopped {
		return
	}
	h.mu.Lock()
	ours := h.announcement.Phase
	h.mu.Unlock()
	// Of two that started together, one must give way.
	if ours == "" || ours == protocol.Gathering && (a.Phase != protocol.Gathering || a.Host < h.id) {
		h.abandon(fmt.Errorf("%w: stop it, or give this one another name with --match", ErrTaken))
	}
}

// hearSeat takes a message under the lock, and returns what is to be said of it.
func (h *host) hearSeat(name string, m *protocol.Message, malformed error) (note string) {
	r := h.roster[name]
	seated := r != nil && r.guest == m.Guest
	version, mismatched := errors.AsType[protocol.VersionError](malformed)
	switch phase := h.announcement.Phase; {
	case phase == "":
	case mismatched && !seated:
		return h.refuse(name, m.Guest, fmt.Sprintf("the host speaks version %d of the seat protocol, and this seat version %d: use the same release on both", protocol.Version, version))
	case malformed != nil && !seated:
		return h.refuse(name, m.Guest, "its message is malformed: "+malformed.Error())
	case malformed != nil && h.complaints.Allow():
		return fmt.Sprintf("a message from %s is ignored: %v", name, malformed)
	case malformed != nil:
	case m.Stop && r != nil:
		h.abandon(fmt.Errorf("%s was told to stop", name))
	case seated:
		return r.hear(m)
	case m.Hello != nil && phase != protocol.Over && phase != protocol.Stopped:
		return h.admit(name, m)
	}
	return ""
}

func (r *remote) hear(m *protocol.Message) (note string) {
	if phase := r.h.announcement.Phase; m.Leaving && !r.left && phase != protocol.Over && phase != protocol.Stopped {
		note = r.name + " has left"
	}
	r.heard, r.left = time.Now(), m.Leaving
	if m.Host != r.h.id || m.Seq == 0 || m.Seq > r.asked {
		return note
	}
	if m.Body != nil && m.Body.Done <= m.Seq && (r.report == nil || m.Body.Done >= r.report.Done) {
		r.report = m.Body
	}
	if m.Seq == r.asked && r.answer == nil {
		r.answer, r.answeredAt = m, r.heard
	}
	return note
}

// admit answers the hello of a process that holds no seat.
func (h *host) admit(name string, m *protocol.Message) (note string) {
	r := h.roster[name]
	if r != nil && r.present() {
		// The holder may have just died and been restarted, so only a later word from it proves that there are two.
		if r.rival != m.Guest && (r.rival == "" || time.Since(r.rivalSince) > protocol.LostAfter(0)) {
			r.rival, r.rivalSince = m.Guest, time.Now()
		}
		if r.heard.Sub(r.rivalSince) < protocol.HelloEvery {
			return ""
		}
		r.rival = ""
		return h.turnAway(name, m.Guest, protocol.Call{Refusal: fmt.Sprintf("the name %s is taken: choose another with --id", name), NameTaken: true})
	}
	if !h.closed {
		h.dropAbsent()
		r = nil
	}
	welcome := "seated, and waiting for the match to begin"
	switch {
	case name == h.Name:
		return h.refuse(name, m.Guest, fmt.Sprintf("the name %s is the host's: choose another with --id", name))
	case r == nil && (h.closed || len(h.roster) == h.Seats):
		return h.refuse(name, m.Guest, fmt.Sprintf("all %d seats are taken: wait for the next match", h.Seats))
	case r == nil:
		r = &remote{h: h, name: name, hello: *m.Hello, attendance: Attendance{Name: name}}
		h.roster[name] = r
		note = fmt.Sprintf("%s joins with %s: %d of %d seats are taken", name, m.Hello.Bot, len(h.roster), h.Seats)
	case !alike(&r.hello, m.Hello):
		return h.refuse(name, m.Guest, fmt.Sprintf("%s began this match with %s: rejoin with that bot, on the same tank", name, r.hello.Bot))
	default:
		welcome, note = "seated again, and waiting for the next round", name+" is back, for the next round"
	}
	r.line = line{guest: m.Guest, heard: time.Now(), asked: r.asked}
	h.send(name, m.Guest, protocol.Call{Welcome: welcome})
	return note
}

func alike(a, b *protocol.Hello) bool {
	sameTank := a.Tank == b.Tank
	if p, q := a.Tank, b.Tank; p != nil && q != nil {
		sameTank = p.Simulated == q.Simulated && p.Length == q.Length && p.Width == q.Width && p.Stopping == q.Stopping
	}
	return a.Bot == b.Bot && a.Simple == b.Simple && sameTank
}

func (h *host) dropAbsent() {
	for name, r := range h.roster {
		if !r.present() {
			delete(h.roster, name)
		}
	}
}

func (h *host) refuse(name, guest, reason string) (note string) {
	return h.turnAway(name, guest, protocol.Call{Refusal: reason})
}

// turnAway is limited in rate, so that a flood of hellos crowds out neither the calls nor the terminal.
func (h *host) turnAway(name, guest string, refusal protocol.Call) (note string) {
	if !h.complaints.Allow() {
		return ""
	}
	h.send(name, fmt.Sprintf("%.64s", guest), refusal)
	return fmt.Sprintf("%s is refused: %s", name, refusal.Refusal)
}

func (h *host) send(name, guest string, call protocol.Call) {
	call.Header = protocol.Header{Protocol: protocol.Version, Host: h.id, Guest: guest}
	// A call that cannot be encoded goes unanswered, like one that is lost.
	if payload, err := protocol.Encode(call); err == nil {
		h.connection.Publish(h.topics.To(name), payload)
	}
}

// await reports whether a condition, which it tests under the lock, came to hold in time and before a stop.
func (h *host) await(limit time.Duration, holds func() bool) bool {
	return h.awaitIn(h.ctx, limit, holds)
}

func (h *host) pause(length time.Duration) { h.await(length, func() bool { return false }) }

func (h *host) awaitIn(ctx context.Context, limit time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(limit); ; {
		h.mu.Lock()
		held := holds()
		h.mu.Unlock()
		left := time.Until(deadline)
		if held || left <= 0 || ctx.Err() != nil {
			return held
		}
		select {
		case <-h.changed:
		case <-time.After(min(left, protocol.AnnounceEvery)): // a seat's silence sends no word
		case <-ctx.Done():
		}
	}
}
