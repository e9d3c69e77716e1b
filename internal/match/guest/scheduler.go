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

// scheduler gives a tank one piece of work at a time. Its methods belong to the goroutine that listens to the host.
type scheduler struct {
	*Vehicle
	ctx      context.Context //nolint:containedctx // as for a driven body
	note     func(string)
	workers  sync.WaitGroup
	done     chan work
	executor executor // belongs to the work in hand

	abandon context.CancelFunc // of the work in hand, or nil
	next    *work
	tick    time.Duration
	report  *protocol.Body // nil while the tank is not both placed and armed
	fault   error
	// plannedAt is when the last plan arrived, or zero once the tank needs no more.
	plannedAt time.Time
}

var errUnplaced = errors.New("has not been placed and armed")

func newScheduler(ctx context.Context, tank *Vehicle, note func(string)) *scheduler {
	return &scheduler{
		Vehicle: tank, ctx: ctx, note: note, done: make(chan work, 1), fault: errUnplaced,
		executor: executor{Vehicle: tank, things: map[string]int{}},
	}
}

// forget drops all that an earlier host ordered.
func (s *scheduler) forget() {
	s.next = nil
	if s.abandon != nil {
		s.abandon()
		<-s.done
		s.abandon = nil
	}
	s.cutPower()
	s.report, s.fault, s.executor.body = nil, errUnplaced, nil
}

// follow sets the tank on a tick's plan, or at rest if there is none. The answer tells where the last one took it:
// waiting for this one would leave the tank standing while the next crossed the network.
func (s *scheduler) follow(call protocol.Call, answer *protocol.Message) {
	if s.report == nil {
		answer.Fault = s.fault.Error()
		return
	}
	before := *s.report
	s.queue(work{call: call})
	if s.report != nil {
		before.Truth = s.report.Truth
	}
	answer.Body = &before
}

// prepare has the tank agree terms, be placed or come to rest, and answers once it has.
func (s *scheduler) prepare(call protocol.Call, reply func(protocol.Message)) {
	isRest := call.Terms == nil && call.Place == nil
	if isRest && s.report == nil {
		reply(protocol.Message{Seq: call.Seq, Fault: s.fault.Error()})
		return
	}
	if call.Terms != nil {
		s.forget()
		s.tick = time.Duration(call.Terms.Tick * float64(time.Second))
	}
	s.queue(work{call: call, reply: reply})
}

// queue keeps only the newest work, since a tank that is behind gains nothing from older plans.
func (s *scheduler) queue(w work) {
	w.arrived, s.next = time.Now(), &w
	if w.call.Plan != nil {
		s.plannedAt = w.arrived
	}
	s.begin()
}

func (s *scheduler) begin() {
	if s.abandon != nil || s.next == nil {
		return
	}
	w := *s.next
	ctx, abandon := context.WithCancel(s.ctx)
	s.next, s.abandon = nil, abandon
	if w.call.Plan == nil {
		s.plannedAt = time.Time{}
	}
	if w.call.Place != nil {
		s.report, s.fault = nil, errUnplaced
	}
	if s.Stepped {
		s.finish(s.executor.do(ctx, w))
		return
	}
	s.workers.Go(func() { s.done <- s.executor.do(ctx, w) })
}

func (s *scheduler) finish(w work) {
	s.abandon()
	s.abandon = nil
	answer := protocol.Message{Seq: w.call.Seq, Needs: w.needs, Body: w.report}
	if w.err != nil {
		s.fail(w.err)
		answer.Fault = s.fault.Error()
	} else {
		s.report = w.report
	}
	if w.reply != nil {
		w.reply(answer)
	}
	s.begin()
}

func (s *scheduler) fail(err error) {
	if s.ctx.Err() == nil {
		s.note(fmt.Sprintf("out of the round: %v", err))
	}
	s.report, s.fault = nil, fmt.Errorf("cannot drive: %w", err)
	if s.next != nil && s.next.reply == nil {
		s.next = nil
	}
}

// supervise removes power from a tank that gets no more plans. Its error is a stop that is meant for everyone.
func (s *scheduler) supervise(silence time.Duration) error {
	switch {
	case s.plannedAt.IsZero():
	case s.Stepped && silence > max(s.tick*3/2, 3*protocol.AnnounceEvery):
		// Its time stands still between plans, so only the host's silence says that one is overdue.
		s.queue(work{call: protocol.Call{Seq: s.lastDone()}})
	case !s.Stepped && time.Since(s.plannedAt) > 2*s.tick-2*superviseEvery:
		// It has been braking since its plan ran out. Left to expire, that plan would be a fault, and disarm it.
		s.cutPower()
	}
	if s.abandon != nil || s.Armed() {
		return nil
	}
	if s.Stepped {
		_ = s.NextStep(s.ctx) // for a stop to take effect; if ctx has ended, the caller sees that
	}
	step := s.Latest()
	switch cause := step.State.Stopped; {
	case cause == control.StopCommand || cause == control.StopButton:
		return fmt.Errorf("the tank stopped: %w", cause)
	case s.report != nil && !step.State.Armed:
		s.fail(step.Why())
	}
	return nil
}

func (s *scheduler) lastDone() uint64 {
	if s.report == nil {
		return 0
	}
	return s.report.Done
}

func (s *scheduler) cutPower() {
	if !s.plannedAt.IsZero() {
		s.plannedAt, s.next = time.Time{}, nil
		s.Follow(control.Plan{OpenLoop: true, Last: true})
	}
}
