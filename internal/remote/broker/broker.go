// Package broker runs an MQTT 3.1.1 broker inside tankd, so that telemetry and commands need nothing installed.
//
// A stop must always get through it. So it keeps everything in memory, within limits, and no limit ever refuses a
// new client or a message to the [Tap].
package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"tankd/internal/remote/listen"
	"tankd/internal/secret"
)

// maxClients is the size of each of the broker's pools.
const maxClients = 256

// Options say where a broker listens and who may connect.
type Options struct {
	Listen   string // HOST:PORT; port 0 is any free one
	Username string
	Password secret.Text // "" admits anyone, and is allowed on loopback only
	// Log is told of each client or message that the broker turns away. It must not block, and may be nil.
	Log *slog.Logger
}

// A Tap is handed one topic's messages as they come in, which differs from subscribing in two ways that matter for
// commands. It sees the retain flag, which MQTT 3.1.1 hides from subscribers. And it misses nothing in a flood: the
// sender waits for it, whereas a subscriber that falls behind is disconnected.
//
// The messages still go to subscribers, but are never retained.
type Tap struct {
	Topic string
	// Take is called from each client's own goroutine, and must not change the payload.
	Take func(payload []byte, retained bool)
}

// Broker is a running broker.
type Broker struct {
	options  Options
	listener net.Listener
	moved    bool
	warnings *warnings
	router   *router
	tap      atomic.Pointer[Tap]

	// A connection moves through these pools as it logs in, and then publishes or subscribes. It can displace only
	// one that has come as far, so sockets without the password, or with nothing to say, cost no working client.
	connected, loggedIn, working *listen.Pool

	hangUp  context.CancelFunc // on every client
	running sync.WaitGroup
}

// IsLoopback reports whether only this computer can reach a server that listens on HOST:PORT.
func IsLoopback(listen string) bool {
	host, _, _ := net.SplitHostPort(listen)
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// Start returns a broker that accepts connections. If it cannot have the port, it takes a free one.
func Start(o Options) (*Broker, error) {
	if o.Password == "" && !IsLoopback(o.Listen) {
		return nil, fmt.Errorf("a broker on %s can be reached from the network, so it needs a password", o.Listen)
	}
	listener, moved, err := listen.Listen(o.Listen)
	if err != nil {
		return nil, err
	}
	w := newWarnings(cmp.Or(o.Log, slog.New(slog.DiscardHandler)))
	newPool := func() *listen.Pool { return listen.NewPool(maxClients, func() { w.warn(warnCrowded) }) }
	b := &Broker{
		options: o, moved: moved, warnings: w, router: newRouter(w),
		connected: newPool(), loggedIn: newPool(), working: newPool(),
	}
	b.listener = b.connected.Admit(listener)
	var life context.Context
	life, b.hangUp = context.WithCancel(context.Background())
	b.running.Go(func() { b.accept(life) })
	return b, nil
}

func (b *Broker) accept(life context.Context) {
	const retryAfter = 50 * time.Millisecond
	for {
		conn, err := b.listener.Accept()
		switch {
		case err == nil:
			b.running.Go(func() { newClient(b, conn).serve(life) })
		case errors.Is(err, net.ErrClosed):
			return
		default:
			b.warnings.warn(warnAccept, "cause", err)
			time.Sleep(retryAfter)
		}
	}
}

// publish passes on a client's message or will. The tap has it first, and waits for no lock.
func (b *Broker) publish(m message) {
	if tap := b.tap.Load(); tap != nil && tap.Topic == m.topic {
		tap.Take(m.payload, m.retain)
		m.retain = false
	}
	b.router.publish(m)
}

// Address returns the HOST:PORT at which this computer reaches the broker.
func (b *Broker) Address() string {
	host, number, _ := net.SplitHostPort(b.listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, number)
}

// SetTap taps a topic from now on, in place of any other.
func (b *Broker) SetTap(t Tap) { b.tap.Store(&t) }

// Moved reports whether the broker is on another port than the one asked for.
func (b *Broker) Moved() bool { return b.moved }

// Close gives clients a moment to take their last messages, and disconnects them.
func (b *Broker) Close() {
	_ = b.listener.Close()
	b.hangUp()
	b.running.Wait()
}
