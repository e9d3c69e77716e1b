// Package broker runs an MQTT broker inside tankd, so that telemetry and commands need nothing installed.
package broker

import (
	"cmp"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"tankd/internal/secret"
)

// Options say where a broker listens and who may connect.
type Options struct {
	Listen   string // HOST:PORT; port 0 is any free one
	Username string
	Password secret.Text // "" admits anyone, and is allowed on loopback only
}

// Broker is a running broker.
type Broker struct {
	server *server.Server
	store  *store
	host   string
	port   int
	moved  bool
}

// IsLoopback reports whether only this computer can reach a server that listens on HOST:PORT.
func IsLoopback(listen string) bool {
	host, _, _ := net.SplitHostPort(listen)
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// Start returns a broker that accepts connections. If it cannot have the port, it takes a free one.
func Start(o Options) (*Broker, error) {
	host, portText, err := net.SplitHostPort(o.Listen)
	port, portErr := strconv.Atoi(portText)
	if err != nil || portErr != nil {
		return nil, fmt.Errorf("%q is not HOST:PORT", o.Listen)
	}
	if o.Password == "" && !IsLoopback(o.Listen) {
		return nil, fmt.Errorf("a broker on %s can be reached from the network, so it needs a password", o.Listen)
	}
	if host == "localhost" {
		host = "127.0.0.1"
	}
	b := &Broker{host: cmp.Or(host, "0.0.0.0")}
	if b.store, err = newStore(); err != nil {
		return nil, err
	}
	// Trying the port, rather than asking first whether it is free, leaves no gap for another program to take it.
	if err = b.listen(o, cmp.Or(port, server.RANDOM_PORT)); err != nil && port != 0 {
		b.moved = true
		err = b.listen(o, server.RANDOM_PORT)
	}
	if err != nil {
		b.store.remove()
		return nil, err
	}
	return b, nil
}

func (b *Broker) listen(o Options, port int) error {
	options := &server.Options{
		ServerName: "tankd",
		DontListen: true, // for NATS's own protocol
		NoSigs:     true, // tankd must stop the motors first
		MQTT:       server.MQTTOpts{Host: b.host, Port: port},

		// Sessions and retained messages live in JetStream.
		JetStream:          true,
		StoreDir:           b.store.dir,
		JetStreamMaxMemory: 1 << 20,
		JetStreamMaxStore:  16 << 20,

		// A client that stops reading is cut off before it costs much memory.
		MaxConn:       256,
		MaxPayload:    1 << 20,
		MaxPending:    2 << 20,
		WriteDeadline: 2 * time.Second,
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
	b.server, b.port = s, options.MQTT.Port
	return nil
}

// Address returns the HOST:PORT at which this computer reaches the broker.
func (b *Broker) Address() string {
	host := b.host
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, strconv.Itoa(b.port))
}

// Moved reports whether the broker is on another port than the one asked for.
func (b *Broker) Moved() bool { return b.moved }

// Close disconnects every client and deletes all that the broker stored.
func (b *Broker) Close() {
	b.server.Shutdown()
	b.server.WaitForShutdown()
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
