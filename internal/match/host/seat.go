package host

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"tankd/internal/match/protocol"
	"tankd/internal/seat"
)

const (
	// mostMissed turns in a row put a seat out of the round.
	mostMissed = 5
	// askAgainAfter is for the calls that are not turns, which must get through.
	askAgainAfter = 500 * time.Millisecond
)

// Each completes "it ...".
var (
	errAbsent = errors.New("left the match, or lost its connection")
	errSilent = errors.New("does not answer")
	errSlow   = fmt.Errorf("missed %d turns in a row", mostMissed)
)

// remote is a [seat.Seat] at the other end of the network.
type remote struct {
	h     *host
	name  string
	hello protocol.Hello
	line

	// The rest belongs to the referee's goroutine.
	chassis *chassis // nil for the ideal body
	// briefed is the process that has agreed the terms. Any other is a restart, which has yet to.
	briefed string
	// givenUp says that a round has begun without the seat, so the next does not wait for it.
	givenUp bool
	// out is why the seat takes no more part in this round, or nil.
	out        error
	said       string        // the last reason given out, which is no news again until the seat has played
	call       protocol.Call // the last
	calledAt   time.Time
	taken      uint64
	missed     int // in a row
	round      seat.Round
	turn       *seat.Turn
	attendance Attendance
}

// Label names a seat for people, with its bot unless its name tells that.
func Label(name, bot string) string {
	if name == bot || strings.HasPrefix(name, bot+"-") {
		return name
	}
	return fmt.Sprintf("%s (%s)", name, bot)
}

func (r *remote) label() string { return Label(r.name, r.hello.Bot) }

func (r *remote) Simple() bool { return r.hello.Simple }

func (r *remote) Begin(round seat.Round, turn *seat.Turn) { r.round, r.turn, r.missed = round, turn, 0 }

func (r *remote) End() {}

func (r *remote) Ask() bool {
	if r.out == nil {
		r.ask(protocol.Call{Turn: protocol.TurnOf(r.round, r.turn, r.taken)})
	}
	return true
}

// Collect lets the orders stand if the answer is late.
func (r *remote) Collect() error {
	if r.out != nil {
		return r.out
	}
	answer, waited := r.collect()
	if r.out != nil || r.h.ctx.Err() != nil {
		return r.out
	}
	a := &r.attendance
	if a.Turns++; answer == nil {
		a.Missed++
		return nil
	}
	a.Waited, a.Longest, r.taken = a.Waited+waited, max(a.Longest, waited), answer.Seq
	if answer.Orders != nil {
		answer.Orders.Apply(&r.turn.Orders)
	}
	for _, shape := range answer.Shapes {
		r.turn.Shapes = append(r.turn.Shapes, seat.Shape(shape))
	}
	return nil
}

// ask sends a call, and with it the tank's plan if one is waiting.
func (r *remote) ask(call protocol.Call) {
	r.h.mu.Lock()
	r.asked++
	call.Seq, r.answer = r.asked, nil
	r.h.mu.Unlock()
	if r.chassis != nil {
		r.chassis.complete(&call)
	}
	r.call, r.calledAt = call, time.Now()
	r.h.send(r.name, r.briefed, call)
}

func (r *remote) gone() bool { return !r.present() || r.guest != r.briefed }

// wait returns the answer to the last call, or nil. It puts out a seat that has gone, or that answers with a fault.
func (r *remote) wait(limit time.Duration) (answer *protocol.Message, waited time.Duration) {
	var gone bool
	r.h.await(limit, func() bool {
		answer, waited, gone = r.answer, r.answeredAt.Sub(r.calledAt), r.gone()
		return answer != nil || gone
	})
	if r.chassis != nil {
		r.chassis.takeReport()
	}
	switch {
	case answer == nil && gone:
		r.putOut(errAbsent)
	case answer != nil && answer.Fault != "":
		r.putOut(errors.New(printable(answer.Fault)))
	}
	return answer, waited
}

// collect waits for an answer for as long as a tick allows.
func (r *remote) collect() (answer *protocol.Message, waited time.Duration) {
	answer, waited = r.wait(time.Until(r.calledAt.Add(r.h.pace.patience)))
	// A tank that plays on without saying where it is could not be kept clear of the others.
	if answer != nil && (r.chassis == nil || answer.Body != nil) {
		r.missed, r.said = 0, ""
		return answer, waited
	}
	if r.missed++; r.missed >= mostMissed {
		r.putOut(errSlow)
	}
	return nil, 0
}

// insist repeats the last call until it is answered, and returns nil if the seat is out instead.
func (r *remote) insist(limit time.Duration) *protocol.Message {
	for r.out == nil && r.h.ctx.Err() == nil {
		switch answer, _ := r.wait(askAgainAfter); {
		case r.out != nil:
		case answer != nil:
			return answer
		case time.Since(r.calledAt) > limit:
			r.putOut(errSilent)
		default:
			r.h.send(r.name, r.briefed, r.call)
		}
	}
	return nil
}

func (r *remote) putOut(why error) {
	if r.out != nil || r.h.ctx.Err() != nil {
		return
	}
	if r.out = why; why.Error() != r.said {
		r.said = why.Error()
		r.h.notef("%s is out of the round: it %v", r.name, why)
	}
	if r.chassis != nil {
		r.chassis.next = nil
		r.ask(protocol.Call{})
	}
}

// printable keeps a seat's words from commanding a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}
