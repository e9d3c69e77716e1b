package guest

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"tankd/control"
	"tankd/internal/match/protocol"
)

// work is something for the tank to do, and then its outcome.
type work struct {
	call    protocol.Call
	arrived time.Time
	// reply is nil if the call has been answered already.
	reply func(protocol.Message)

	report *protocol.Body
	needs  *protocol.Needs
	err    error
}

// pilot gives a tank one piece of work at a time. Its methods belong to the goroutine that listens to the host.
type pilot struct {
	*Tank
	ctx     context.Context //nolint:containedctx // as for a driven body
	note    func(string)
	workers sync.WaitGroup
	done    chan work
	chassis chassis // belongs to the work in hand

	abandon context.CancelFunc // of the work in hand, or nil
	next    *work
	tick    time.Duration
	report  *protocol.Body // nil while the tank is not both placed and armed
	fault   error
	// plannedAt is when the last plan arrived, or zero once the tank needs no more.
	plannedAt time.Time
}

var errUnplaced = errors.New("has not been placed and armed")

func newPilot(ctx context.Context, tank *Tank, note func(string)) *pilot {
	return &pilot{Tank: tank, ctx: ctx, note: note, done: make(chan work, 1), chassis: chassis{Tank: tank, things: map[string]int{}}, fault: errUnplaced}
}

// forget drops all that an earlier host ordered.
func (p *pilot) forget() {
	if p.next = nil; p.abandon != nil {
		p.abandon()
		<-p.done
		p.abandon = nil
	}
	p.cutPower()
	p.report, p.fault, p.chassis.body = nil, errUnplaced, nil
}

// follow sets the tank on a tick's plan, or at rest if there is none. The answer tells where the last one took it:
// waiting for this one would leave the tank standing while the next crossed the network.
func (p *pilot) follow(call protocol.Call, answer *protocol.Message) {
	if p.report == nil {
		answer.Fault = p.fault.Error()
		return
	}
	before := *p.report
	p.queue(work{call: call})
	if p.report != nil {
		before.Truth = p.report.Truth
	}
	answer.Body = &before
}

// prepare has the tank agree terms, be placed or come to rest, and answers once it has.
func (p *pilot) prepare(call protocol.Call, reply func(protocol.Message)) {
	if call.Terms == nil && call.Place == nil && p.report == nil {
		reply(protocol.Message{Seq: call.Seq, Fault: p.fault.Error()})
		return
	}
	if call.Terms != nil {
		p.forget()
		p.tick = time.Duration(call.Terms.Tick * float64(time.Second))
	}
	p.queue(work{call: call, reply: reply})
}

// queue keeps only the newest work, since a tank that is behind gains nothing by going over old ground.
func (p *pilot) queue(w work) {
	w.arrived, p.next = time.Now(), &w
	if w.call.Plan != nil {
		p.plannedAt = w.arrived
	}
	p.begin()
}

func (p *pilot) begin() {
	if p.abandon != nil || p.next == nil {
		return
	}
	w := *p.next
	ctx, abandon := context.WithCancel(p.ctx)
	p.next, p.abandon = nil, abandon
	if w.call.Plan == nil {
		p.plannedAt = time.Time{}
	}
	if w.call.Place != nil {
		p.report, p.fault = nil, errUnplaced
	}
	if p.Stepped {
		p.finish(p.chassis.do(ctx, w))
		return
	}
	p.workers.Go(func() { p.done <- p.chassis.do(ctx, w) })
}

func (p *pilot) finish(w work) {
	p.abandon()
	p.abandon = nil
	answer := protocol.Message{Seq: w.call.Seq, Needs: w.needs, Body: w.report}
	if w.err != nil {
		p.fail(w.err)
		answer.Fault = p.fault.Error()
	} else {
		p.report = w.report
	}
	if w.reply != nil {
		w.reply(answer)
	}
	p.begin()
}

func (p *pilot) fail(err error) {
	if p.ctx.Err() == nil {
		p.note(fmt.Sprintf("out of the round: %v", err))
	}
	p.report, p.fault = nil, fmt.Errorf("cannot drive: %w", err)
	if p.next != nil && p.next.reply == nil {
		p.next = nil
	}
}

// supervise removes power from a tank whose plans have dried up. Its error is a stop that is meant for everyone.
func (p *pilot) supervise(silence time.Duration) error {
	switch {
	case p.plannedAt.IsZero():
	case p.Stepped && silence > max(p.tick*3/2, 3*protocol.AnnounceEvery):
		// Its time stands still between plans, so only the host's silence says that one is overdue.
		p.queue(work{call: protocol.Call{Seq: p.lastDone()}})
	case !p.Stepped && time.Since(p.plannedAt) > 2*p.tick-2*lookEvery:
		// It has been braking since its plan ran out. Left to expire, that plan would be a fault, and disarm it.
		p.cutPower()
	}
	if p.abandon != nil || p.Rig.Armed() {
		return nil
	}
	if p.Stepped {
		_ = p.Rig.NextStep(p.ctx) // for a stop to take effect; if ctx has ended, the caller sees that
	}
	step := p.Rig.Latest()
	switch cause := step.State.Stopped; {
	case cause == control.StopCommand || cause == control.StopButton:
		return fmt.Errorf("the tank stopped: %w", cause)
	case p.report != nil && !step.State.Armed:
		p.fail(step.Why())
	}
	return nil
}

func (p *pilot) lastDone() uint64 {
	if p.report == nil {
		return 0
	}
	return p.report.Done
}

func (p *pilot) cutPower() {
	if !p.plannedAt.IsZero() {
		p.plannedAt, p.next = time.Time{}, nil
		p.Rig.Follow(control.Plan{OpenLoop: true, Last: true})
	}
}
