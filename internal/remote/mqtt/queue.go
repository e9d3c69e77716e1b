package mqtt

import (
	"sync"
	"sync/atomic"
	"time"
)

// A Queue holds one kind of outgoing message. When full it drops its own oldest, so a flood of one kind costs no other
// kind a message. Across all of a link's queues, messages leave in the order in which they were published.
type Queue struct {
	outbox      *outbox
	maxAge      time.Duration
	ring        []queued
	head, count int
}

type queued struct {
	Message
	order uint64
	at    time.Time
}

// NewQueue adds a queue of the given capacity, whose messages are dropped once they have waited for maxAge.
func (l *Link) NewQueue(capacity int, maxAge time.Duration) *Queue {
	q := &Queue{outbox: l.outbox, maxAge: maxAge, ring: make([]queued, capacity)}
	l.outbox.mu.Lock()
	defer l.outbox.mu.Unlock()
	l.outbox.queues = append(l.outbox.queues, q)
	return q
}

// Publish queues m and returns at once. It is safe from any goroutine.
func (q *Queue) Publish(m Message) {
	o := q.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.sealed {
		o.dropped.Add(1)
		return
	}
	if q.count == len(q.ring) {
		q.pop()
		o.dropped.Add(1)
	}
	o.published++
	q.ring[(q.head+q.count)%len(q.ring)] = queued{m, o.published, time.Now()}
	q.count++
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

func (q *Queue) oldest() *queued { return &q.ring[q.head] }

func (q *Queue) pop() Message {
	m := q.oldest().Message
	*q.oldest() = queued{}
	q.head = (q.head + 1) % len(q.ring)
	q.count--
	return m
}

// An outbox is all of a link's queues. Its lock is never held across a call to the network.
type outbox struct {
	wake    chan struct{}
	dropped atomic.Uint64

	mu        sync.Mutex
	queues    []*Queue
	published uint64
	sealed    bool
}

func newOutbox() *outbox { return &outbox{wake: make(chan struct{}, 1)} }

// next takes the oldest message that is still worth sending.
func (o *outbox) next() (Message, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	now := time.Now()
	var first *Queue
	for _, q := range o.queues {
		for q.count > 0 && now.Sub(q.oldest().at) > q.maxAge {
			q.pop()
			o.dropped.Add(1)
		}
		if q.count == 0 {
			continue
		}
		if first == nil || q.oldest().order < first.oldest().order {
			first = q
		}
	}
	if first == nil {
		return Message{}, false
	}
	return first.pop(), true
}

// seal drops whatever is published from now on, so that the last flush has an end.
func (o *outbox) seal() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sealed = true
}

func (o *outbox) discard() {
	for _, ok := o.next(); ok; _, ok = o.next() {
		o.dropped.Add(1)
	}
}
