package mqtt

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"
)

const (
	atMostOnce  = 0
	atLeastOnce = 1

	// brokerTimeout is how long the broker may take to accept a connection, a write or a ping.
	brokerTimeout = 3 * time.Second
	keepAlive     = 5 * time.Second
)

// A session is one connection. Each has a new paho client, because one that reconnects by itself forgets its
// subscriptions and replays old messages.
type session struct {
	client paho.Client
	alive  context.Context // its cause says why the connection ended
	end    context.CancelCauseFunc
	log    *slog.Logger
	lag    *lagMeter // nil unless the link has an OnBehind function
}

func (l *Link) connect(ctx context.Context) (*session, error) {
	const plain, bridge = 4, 0x84 // both are MQTT 3.1.1, with no second try as 3.1
	if !l.options.AsBridge {
		return l.connectAs(ctx, plain)
	}
	s, err := l.connectAs(ctx, bridge)
	if err == nil {
		return s, nil
	}
	refused := errors.Is(err, packets.ErrorRefusedBadProtocolVersion)
	s, err = l.connectAs(ctx, plain)
	if err != nil || refused {
		return s, err
	}
	// Some brokers just hang up on a bridge. But this one may only have been down until a moment ago, and then
	// settling for less would let retained commands pass for new ones.
	if better, err := l.connectAs(ctx, bridge); err == nil {
		s.close()
		return better, nil
	}
	return s, nil
}

func (l *Link) connectAs(ctx context.Context, version uint) (*session, error) {
	conn, err := l.dial(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{log: l.options.Log}
	if l.onBehind != nil {
		s.lag = &lagMeter{probe: s.probe, onBehind: l.onBehind}
	}
	s.alive, s.end = context.WithCancelCause(ctx)

	o := l.options
	options := paho.NewClientOptions().AddBroker(o.URL).
		SetCustomOpenConnectionFn(func(*url.URL, paho.ClientOptions) (net.Conn, error) { return clip(conn), nil }).
		SetClientID(o.ClientID).SetUsername(o.Username).SetPassword(string(o.Password)).
		SetProtocolVersion(version).SetCleanSession(true).SetAutoReconnect(false).SetOrderMatters(true).
		SetConnectTimeout(brokerTimeout).SetWriteTimeout(brokerTimeout).SetPingTimeout(brokerTimeout).
		SetKeepAlive(keepAlive).
		SetLogger(slog.New(slog.DiscardHandler)). // the default one formats a line for every message, and then drops it
		SetConnectionLostHandler(func(_ paho.Client, err error) { s.end(err) })
	if o.Will != nil {
		options.SetBinaryWill(o.Will.Topic, o.Will.Payload, atLeastOnce, o.Will.Retained)
	}
	s.client = paho.NewClient(options)
	context.AfterFunc(s.alive, func() {
		cut(conn)
		s.client.Disconnect(0) // paho's goroutines outlive a socket that was closed at this end
	})
	if err := s.await(s.client.Connect()); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// cut closes the socket itself, with no TLS closing message, which could block. Nothing else frees paho from a write
// that the broker does not read.
func cut(conn net.Conn) {
	if encrypted, ok := conn.(*tls.Conn); ok {
		conn = encrypted.NetConn()
	}
	_ = conn.Close()
}

func (s *session) await(token paho.Token) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-s.alive.Done():
		return context.Cause(s.alive)
	case <-time.After(2 * brokerTimeout):
		return errors.New("the broker does not answer")
	}
}

func (s *session) greet(handlers map[string]func(Message), hello *Message) error {
	const refused = 0x80
	for filter, handle := range handlers {
		token := s.client.Subscribe(filter, atMostOnce, func(_ paho.Client, m paho.Message) {
			if s.lag != nil {
				s.lag.count()
			}
			handle(Message{Topic: m.Topic(), Payload: m.Payload(), Retained: m.Retained()})
		})
		if err := s.await(token); err != nil {
			return fmt.Errorf("subscribing to %s: %w", filter, err)
		}
		if t, ok := token.(*paho.SubscribeToken); ok && t.Result()[filter] == refused {
			s.log.Warn("the MQTT broker refused a subscription, so nothing will arrive on it: "+
				"allow it in the broker's access rules", "topic", filter)
		}
	}
	if hello == nil {
		return nil
	}
	return s.publish(*hello, atLeastOnce)
}

// probe sends a request that every broker answers and that changes nothing, and waits for the answer.
func (s *session) probe() { _ = s.await(s.client.Unsubscribe("tankd/never-subscribed")) }

func (s *session) publish(m Message, qos byte) error {
	// paho reports success for a message that it drops for want of a connection.
	if !s.client.IsConnectionOpen() {
		<-s.alive.Done()
		return context.Cause(s.alive)
	}
	sent := make(chan paho.Token, 1)
	// If the connection dies just now, paho blocks for its write timeout, which must not hold up a shutdown.
	go func() { sent <- s.client.Publish(m.Topic, qos, m.Retained, m.Payload) }()
	select {
	case token := <-sent:
		return s.await(token)
	case <-s.alive.Done():
		return context.Cause(s.alive)
	}
}

// leave says goodbye. The will's acknowledgement shows that the broker has read everything before it.
func (s *session) leave(will *Message) error {
	if will != nil {
		if err := s.publish(*will, atLeastOnce); err != nil {
			return err
		}
	}
	s.client.Disconnect(uint((flushTime / 10).Milliseconds()))
	return nil
}

// close cuts the connection, upon which paho's goroutines end.
func (s *session) close() { s.end(net.ErrClosed) }
