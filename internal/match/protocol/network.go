package protocol

import (
	"crypto/rand"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"tankd/internal/remote/mqtt"
)

// A Network connects a host or a seat to a match.
type Network func(Client) (Connection, error)

// Client is a host or a seat, as a network sees it.
type Client struct {
	// Filters are topics, whose last level may be +.
	Filters []string
	// Receive must not block.
	Receive func(topic string, payload []byte)
	// Will, if any, is published when the connection is closed or dies.
	Will *mqtt.Message
}

// Connection is a host's or a seat's end of a network.
type Connection interface {
	// Publish never waits, and may lose the message.
	Publish(topic string, payload []byte)
	// Up is closed once messages can first pass.
	Up() <-chan struct{}
	Close()
}

type brokered struct {
	*mqtt.Link
	queue *mqtt.Queue
}

func (b brokered) Publish(topic string, payload []byte) {
	b.queue.Publish(mqtt.Message{Topic: topic, Payload: payload})
}

// Broker is the network of an MQTT broker.
func Broker(endpoint mqtt.Endpoint, log *slog.Logger) Network {
	return func(p Client) (Connection, error) {
		// With a client id of its own, a namesake is refused by the host and cannot cut off the seat's calls.
		clientID := "tankd-" + rand.Text()[:16]
		link, err := mqtt.New(mqtt.Options{Endpoint: endpoint, ClientID: clientID, Will: p.Will, Log: log})
		if err != nil {
			return nil, err
		}
		for _, filter := range p.Filters {
			link.Subscribe(filter, func(m mqtt.Message) {
				if !m.Retained {
					p.Receive(m.Topic, m.Payload)
				}
			})
		}
		queue := link.NewQueue(1024, time.Second)
		link.Start()
		return brokered{link, queue}, nil
	}
}

// Local is a network within one process, which loses and delays nothing.
type Local struct {
	mu    sync.Mutex
	ports []*port
}

type port struct {
	Client
	local *Local
}

// Connect is a [Network].
func (l *Local) Connect(p Client) (Connection, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	added := &port{p, l}
	l.ports = append(slices.Clone(l.ports), added)
	return added, nil
}

func (p *port) Publish(topic string, payload []byte) {
	p.local.mu.Lock()
	ports := p.local.ports
	p.local.mu.Unlock()
	anyOfItsLevel := topic[:strings.LastIndex(topic, "/")+1] + "+"
	for _, other := range ports {
		if slices.Contains(other.Filters, topic) || slices.Contains(other.Filters, anyOfItsLevel) {
			other.Receive(topic, payload)
		}
	}
}

func (p *port) Up() <-chan struct{} {
	up := make(chan struct{})
	close(up)
	return up
}

func (p *port) Close() {
	p.local.mu.Lock()
	p.local.ports = slices.DeleteFunc(slices.Clone(p.local.ports), func(other *port) bool { return other == p })
	p.local.mu.Unlock()
	if p.Will != nil {
		p.Publish(p.Will.Topic, p.Will.Payload)
	}
}

// Beside returns the network of a host whose seats are on both this network and another.
func (l *Local) Beside(far Network) Network {
	return func(p Client) (Connection, error) {
		outer, err := far(p)
		if err != nil {
			return nil, err
		}
		inner, err := l.Connect(p)
		return both{outer, inner}, err
	}
}

type both struct {
	Connection
	inner Connection
}

func (b both) Publish(topic string, payload []byte) {
	b.Connection.Publish(topic, payload)
	b.inner.Publish(topic, payload)
}

func (b both) Close() {
	b.inner.Close()
	b.Connection.Close()
}
