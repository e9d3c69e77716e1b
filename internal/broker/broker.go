// Package broker runs an MQTT broker inside tankd, so that telemetry and commands need nothing installed.
package broker

import (
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"tankd/internal/port"
	"tankd/internal/secret"
)

// Options say where a broker listens and who may connect.
type Options struct {
	Listen   string // HOST:PORT; port 0 is any free one
	Username string
	Password secret.Text // "" admits anyone, and is allowed on loopback only
}

// writePatience is how long a client may keep the broker from writing to it.
const writePatience = 2 * time.Second

// Broker is a running broker.
type Broker struct {
	server *server.Server
	store  *store
	door   *door
	moved  bool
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
	listener, moved, err := port.Listen(o.Listen)
	if err != nil {
		return nil, err
	}
	b := &Broker{moved: moved}
	if b.store, err = newStore(); err != nil {
		_ = listener.Close()
		return nil, err
	}
	if err = b.serve(o, listener); err != nil {
		_ = listener.Close()
		b.store.remove()
		return nil, err
	}
	return b, nil
}

func (b *Broker) serve(o Options, listener net.Listener) error {
	options := &server.Options{
		ServerName: "tankd",
		DontListen: true, // for NATS's own protocol
		NoSigs:     true, // tankd must stop the motors first
		MQTT:       server.MQTTOpts{Host: "127.0.0.1", Port: server.RANDOM_PORT},

		// Sessions and retained messages live in JetStream.
		JetStream:          true,
		StoreDir:           b.store.dir,
		JetStreamMaxMemory: 1 << 20,
		JetStreamMaxStore:  16 << 20,

		// A client that stops reading is cut off before it costs much memory.
		MaxConn:       256,
		MaxPayload:    1 << 20,
		MaxPending:    2 << 20,
		WriteDeadline: writePatience,
	}
	if o.Password != "" {
		options.MQTT.Username, options.MQTT.Password = o.Username, string(o.Password)
	}
	s, err := server.NewServer(options)
	if err != nil {
		return err
	}
	fatal := make(fatalOnly, 1)
	s.SetLogger(fatal, false, false)
	s.Start()
	select {
	case err := <-fatal:
		s.Shutdown()
		return err
	default:
	}
	b.server, b.door = s, openDoor(listener, net.JoinHostPort(options.MQTT.Host, strconv.Itoa(options.MQTT.Port)))
	return nil
}

// Address returns the HOST:PORT at which this computer reaches the broker.
func (b *Broker) Address() string {
	host, number, _ := net.SplitHostPort(b.door.listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, number)
}

// SetTap taps a topic from now on, in place of any other.
func (b *Broker) SetTap(t Tap) { b.door.tap.Store(&t) }

// Moved reports whether the broker is on another port than the one asked for.
func (b *Broker) Moved() bool { return b.moved }

// Close disconnects every client and deletes all that the broker stored.
func (b *Broker) Close() {
	b.server.Shutdown()
	b.server.WaitForShutdown()
	b.door.close()
	b.store.remove()
}

// fatalOnly is a logger that keeps the first fatal error, which is how the server reports a failure to start.
type fatalOnly chan error

func (l fatalOnly) Fatalf(format string, v ...any) {
	select {
	case l <- fmt.Errorf(format, v...):
	default:
	}
}

func (fatalOnly) Noticef(string, ...any) {}
func (fatalOnly) Warnf(string, ...any)   {}
func (fatalOnly) Errorf(string, ...any)  {}
func (fatalOnly) Debugf(string, ...any)  {}
func (fatalOnly) Tracef(string, ...any)  {}
