package command

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// A hand control sends 10 to 60 commands a second, and a poor network delivers them in bunches.
	perSecond = 100
	burst     = 50
	// maxWait is how long a command may wait behind others. Any later, its effect would surprise the sender.
	maxWait = time.Second
	// idsRemembered covers an hour of driving by hand at five commands a second.
	idsRemembered = 20000
)

var (
	errRetained  = errors.New("retained: a command that a broker keeps could act at any later time: publish commands without the retain flag")
	errRepeated  = errors.New("repeated: this id has been used: give each command a new one")
	errFrequent  = fmt.Errorf("too frequent: send %d commands a second at most", perSecond)
	errBusy      = errors.New("busy: the tank has not finished earlier commands: send it again")
	errCancelled = errors.New("cancelled: a stop came after it")
	errClosed    = errors.New("cancelled: tankd is shutting down")
)

// Dispatcher carries out commands in the order of their arrival, except that a stop acts at once and cancels all that
// came before it. Give every transport the same one, so that a stop from one cancels commands from the others.
type Dispatcher struct {
	tank  Tank
	queue chan job
	done  chan struct{}

	mu      sync.Mutex
	era     context.Context // lasts until the next stop
	endEra  context.CancelCauseFunc
	limiter *rate.Limiter
	seen    recentIDs
	closed  bool
}

type job struct {
	request
	era     context.Context
	arrived time.Time
	reply   func(Reply)
}

// NewDispatcher returns a dispatcher, which must be closed.
func NewDispatcher(tank Tank) *Dispatcher {
	d := &Dispatcher{tank: tank, queue: make(chan job, 2*burst), done: make(chan struct{}), limiter: rate.NewLimiter(perSecond, burst)}
	d.era, d.endEra = context.WithCancelCause(context.Background())
	go d.work()
	return d
}

// Submit takes a command without blocking, from any goroutine. It has reply called exactly once, perhaps later and
// from another goroutine; reply must not block.
func (d *Dispatcher) Submit(m Message, reply func(Reply)) {
	r, err := parse(m.Payload)
	switch {
	case r.stop:
		d.Cancel()
		d.tank.Stop()
	case err != nil:
	case m.Retained:
		err = errRetained
	default:
		if err = d.enqueue(r, reply); err == nil {
			return
		}
	}
	reply(replyTo(r.id, err))
}

// Cancel refuses every command that has not yet been carried out. Call it for a stop that comes by another way,
// such as the stop button. It does not block.
func (d *Dispatcher) Cancel() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.endEra(errCancelled)
	d.era, d.endEra = context.WithCancelCause(context.Background())
}

// Close refuses the commands that are waiting, and returns when the one in progress has. Afterwards only stop works.
func (d *Dispatcher) Close() {
	d.mu.Lock()
	if !d.closed {
		d.closed = true
		d.endEra(errClosed)
		close(d.queue)
	}
	d.mu.Unlock()
	<-d.done
}

func (d *Dispatcher) enqueue(r request, reply func(Reply)) error {
	now := time.Now()
	if err := r.checkExpiry(now); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.closed:
		return errClosed
	case d.seen.has(string(r.id)):
		return errRepeated
	case !d.limiter.AllowN(now, 1):
		return errFrequent
	}
	select {
	case d.queue <- job{r, d.era, now, reply}:
		d.seen.add(string(r.id))
		return nil
	default:
		return errBusy
	}
}

func (d *Dispatcher) work() {
	defer close(d.done)
	for j := range d.queue {
		j.reply(replyTo(j.id, d.carryOut(j)))
	}
}

func (d *Dispatcher) carryOut(j job) error {
	now := time.Now()
	waited := now.Sub(j.arrived)
	if err := context.Cause(j.era); err != nil {
		return err
	}
	if err := j.checkExpiry(now); err != nil {
		return err
	}
	if waited > maxWait {
		return errBusy
	}
	err := j.act(j.era, d.tank, waited)
	if cause := context.Cause(j.era); cause != nil {
		// The stop may have reached the tank just before the command did, and must have the last word.
		d.tank.Stop()
		return cause
	}
	return err
}

func (r request) checkExpiry(now time.Time) error {
	if r.expires.IsZero() || now.Before(r.expires) {
		return nil
	}
	return fmt.Errorf("expired: the tank's clock reads %d, which is past expires_unix_s: send it again, or check both clocks", now.Unix())
}

// recentIDs remembers at least the last idsRemembered ids, and at most twice as many.
type recentIDs struct{ newer, older map[string]bool }

func (r *recentIDs) has(id string) bool { return r.newer[id] || r.older[id] }

func (r *recentIDs) add(id string) {
	if id == "" {
		return
	}
	if r.newer == nil || len(r.newer) == idsRemembered {
		r.newer, r.older = map[string]bool{}, r.newer
	}
	r.newer[id] = true
}
