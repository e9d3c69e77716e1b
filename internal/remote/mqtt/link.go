// Package mqtt keeps a connection to an MQTT broker that never makes its users wait, whatever the broker does.
//
// Messages go out through bounded queues, at most once. Each connection has a clean session, so nothing that was sent
// during an outage is delivered after it.
package mqtt

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// retryInterval does not grow: a stop command needs the link back soon, and one tank is no load on a broker.
	retryInterval = 500 * time.Millisecond
	// flushTime is how long Close may spend on sending what is queued.
	flushTime = 500 * time.Millisecond
)

// Message is one publication.
type Message struct {
	Topic   string
	Payload []byte // not copied, so never change it after publishing
	// Retained asks the broker to keep the message. On one received, it means that the broker had kept it, or for a
	// bridge that it has been asked to.
	Retained bool
}

// Options describe a link.
type Options struct {
	Endpoint
	// ClientID must be unique at the broker, which evicts the older of two clients that share one.
	ClientID string
	// Hello, if any, is published on every connection, once the subscriptions are in place.
	Hello *Message
	// Will, if any, is published by Close, or by the broker if the link dies.
	Will *Message
	// AsBridge connects as Mosquitto's bridges do, if the broker allows it. Only a bridge sees the retain flag of a
	// message published while it is subscribed. It does not get its own messages back.
	AsBridge bool
	// Log is told when the broker comes and goes. It may be nil.
	Log *slog.Logger
}

// Link is a connection that renews itself. Call NewQueue and Subscribe, then Start, and at last Close.
type Link struct {
	options  Options
	dial     dialer
	handlers map[string]func(Message)
	onBehind func()
	outbox   *outbox

	connected atomic.Bool
	left      atomic.Bool
	up        chan struct{} // closed by the first connection
	closing   chan struct{} // closed to ask for a last flush
	done      chan struct{}
	abort     context.CancelFunc
	closeOnce sync.Once
}

// New returns a link that is not yet started. It fails only if the address or a certificate is unusable.
func New(o Options) (*Link, error) {
	dial, err := o.dialer()
	if err != nil {
		return nil, err
	}
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler)).With("broker", o.URL)
	return &Link{
		options: o, dial: dial, handlers: map[string]func(Message){}, outbox: newOutbox(),
		up: make(chan struct{}), closing: make(chan struct{}), done: make(chan struct{}),
	}, nil
}

// Subscribe has handle called, in order, for each message that matches the filter. Call it before Start.
// All input waits for handle, so it must not block. A message of more than MaxIncoming bytes arrives cut short.
func (l *Link) Subscribe(filter string, handle func(Message)) { l.handlers[filter] = handle }

// OnBehind has a function called whenever more than MaxLag messages are found to be waiting for the link.
// Call it before Start. All input waits for the function, so it must not block.
func (l *Link) OnBehind(call func()) { l.onBehind = call }

// Start connects in the background, and keeps trying until Close.
func (l *Link) Start() {
	ctx, abort := context.WithCancel(context.Background())
	l.abort = abort
	go l.run(ctx)
}

// Up is closed once the link has first connected, subscribed and said hello.
func (l *Link) Up() <-chan struct{} { return l.up }

// Connected reports whether the link seems alive. A dead network goes unnoticed for seconds, so safety must never
// depend on it.
func (l *Link) Connected() bool { return l.connected.Load() }

// Dropped returns the number of messages that were published but never written to the broker.
func (l *Link) Dropped() uint64 { return l.outbox.dropped.Load() }

// SaidGoodbye reports whether the broker was there to take the last messages when the link was closed.
func (l *Link) SaidGoodbye() bool { return l.left.Load() }

// Close sends what is queued and then the will, giving up after half a second. It may be called repeatedly.
func (l *Link) Close() {
	l.closeOnce.Do(func() {
		l.outbox.seal()
		close(l.closing)
		if l.abort != nil {
			deadline := time.AfterFunc(flushTime, l.abort)
			<-l.done
			deadline.Stop()
			l.abort()
		}
		l.outbox.discard()
	})
}

// run is the sender, and the only goroutine that ever waits for the broker.
func (l *Link) run(ctx context.Context) {
	defer close(l.done)
	var outage outage
	for {
		err := l.serve(ctx, func() { outage.end(l.options.Log) })
		select {
		case <-l.closing:
			l.left.Store(err == nil)
			return
		default:
			outage.report(l.options.Log, err)
		}
		select {
		case <-l.closing:
			return
		case <-time.After(retryInterval):
		}
	}
}

// serve makes one connection, and sends on it until it fails or the link closes.
func (l *Link) serve(ctx context.Context, onConnect func()) error {
	s, err := l.connect(ctx)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.greet(l.handlers, l.options.Hello); err != nil {
		return err
	}
	l.connected.Store(true)
	defer l.connected.Store(false)
	select {
	case <-l.up:
	default:
		close(l.up)
	}
	onConnect()
	for {
		if err := l.flush(s); err != nil {
			return err
		}
		select {
		case <-l.outbox.wake:
		case <-s.alive.Done():
			return context.Cause(s.alive)
		case <-l.closing:
			if err := l.flush(s); err != nil {
				return err
			}
			return s.leave(l.options.Will)
		}
	}
}

func (l *Link) flush(s *session) error {
	for m, ok := l.outbox.next(); ok; m, ok = l.outbox.next() {
		if err := s.publish(m, atMostOnce); err != nil {
			l.outbox.dropped.Add(1)
			return err
		}
	}
	return nil
}
