package broker

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"tankd/internal/remote/listen"
)

const (
	atLeastOnce = 1
	exactlyOnce = 2

	// maxPacket bytes hold a payload of 1 MiB and its topic.
	maxPacket = 1<<20 + 1<<10
	// lingerTime is how long a connection that is ending has for its last packets in both directions.
	lingerTime = 200 * time.Millisecond
)

var (
	errGoodbye  = errors.New("the client said goodbye")
	errProtocol = errors.New("the client broke the protocol")
)

// A client is one connection. One goroutine reads from it, and another writes.
type client struct {
	broker *Broker
	conn   net.Conn
	outbox outbox
	// hangUp ends the connection soon. It never waits.
	hangUp func()
	// left is closed when the client has given up its session, and its will has been published.
	left chan struct{}

	// These belong to the reader.
	in      *bufio.Reader
	pool    *listen.Pool
	session *session
}

func newClient(b *Broker, conn net.Conn) *client {
	c := &client{broker: b, conn: conn, in: bufio.NewReader(conn), pool: b.connected, left: make(chan struct{})}
	c.outbox.wake = make(chan struct{}, 1)
	c.hangUp = sync.OnceFunc(func() {
		// What has already arrived can still be read, and it may be a stop.
		if tcp, ok := conn.(*net.TCPConn); ok {
			_ = tcp.CloseRead()
		}
		time.AfterFunc(lingerTime, func() { _ = conn.Close() })
	})
	return c
}

// serve lasts as long as the connection.
func (c *client) serve(life context.Context) {
	defer c.conn.Close()
	defer func() { c.pool.Remove(c.conn) }()
	defer context.AfterFunc(life, c.hangUp)()
	login, ok := c.readLogin()
	if !ok {
		return
	}
	c.moveTo(c.broker.loggedIn)
	c.takeSession(login)

	var writing sync.WaitGroup
	writing.Go(func() {
		_ = c.outbox.writeTo(c.conn, c.left) // the reader ends the connection, whatever the cause
		c.hangUp()
	})
	err := c.read(time.Duration(login.Keepalive) * time.Second)
	switch {
	case errors.Is(err, packets.ErrPacketTooLarge):
		c.warn(warnOversized)
	case errors.Is(err, errProtocol):
		c.warn(warnNotMQTT)
	}
	vanished := !errors.Is(err, errGoodbye) && life.Err() == nil
	if vanished && login.WillFlag {
		c.broker.publish(message{login.WillTopic, login.WillMessage, login.WillQos, login.WillRetain})
	}
	c.broker.router.detach(c.session)
	close(c.left)
	c.hangUp()
	writing.Wait()
}

// takeSession first disconnects any client with the same identifier. That client's will is therefore published before
// any message of this one.
func (c *client) takeSession(login *packets.ConnectPacket) {
	id := cmp.Or(login.ClientIdentifier, rand.Text())
	for {
		session, holder := c.broker.router.attach(c, id, !login.CleanSession)
		if holder == nil {
			c.session = session
			return
		}
		holder.hangUp()
		<-holder.left
	}
}

func (c *client) read(keepAlive time.Duration) error {
	for {
		var deadline time.Time
		if keepAlive > 0 {
			deadline = time.Now().Add(keepAlive * 3 / 2) // as the standard says
		}
		_ = c.conn.SetReadDeadline(deadline) // if this fails, so does the read
		packet, err := packets.ReadPacketWithLimit(c.in, maxPacket)
		if err != nil {
			return err
		}
		if err := c.handle(packet); err != nil {
			return err
		}
	}
}

func (c *client) handle(packet packets.ControlPacket) error {
	router, id := c.broker.router, packet.Details().MessageID
	pool := c.broker.working
	switch p := packet.(type) {
	case *packets.PublishPacket:
		if !validTopic(p.TopicName) || p.Qos > exactlyOnce {
			return errProtocol
		}
		c.receive(p)
	case *packets.PubrelPacket:
		delete(c.session.received, id)
		c.send(acknowledgement(packets.Pubcomp, id), 0)
	case *packets.PubrecPacket:
		router.release(c.session, id)
		c.send(acknowledgement(packets.Pubrel, id), 0)
	case *packets.PubackPacket, *packets.PubcompPacket:
		router.confirm(c.session, id)
	case *packets.SubscribePacket:
		if len(p.Qoss) == 0 || slices.Max(p.Qoss) > exactlyOnce {
			return errProtocol
		}
		router.subscribe(c.session, p)
	case *packets.UnsubscribePacket:
		router.unsubscribe(c.session, p.Topics)
		c.send(acknowledgement(packets.Unsuback, id), 0)
	case *packets.PingreqPacket:
		pool = c.pool // a ping does not make it a working client
		c.send(packets.NewControlPacket(packets.Pingresp), 0)
	case *packets.DisconnectPacket:
		return errGoodbye
	default:
		return errProtocol
	}
	c.moveTo(pool)
	return nil
}

func (c *client) receive(p *packets.PublishPacket) {
	duplicate := p.Qos == exactlyOnce && c.session.received[p.MessageID]
	if !duplicate {
		c.broker.publish(message{p.TopicName, p.Payload, p.Qos, p.Retain})
	}
	switch p.Qos {
	case atLeastOnce:
		c.send(acknowledgement(packets.Puback, p.MessageID), 0)
	case exactlyOnce:
		c.session.received[p.MessageID] = true
		c.send(acknowledgement(packets.Pubrec, p.MessageID), 0)
	}
}

// moveTo makes the client the one in a pool that was heard from last.
func (c *client) moveTo(pool *listen.Pool) {
	c.pool.Remove(c.conn)
	c.pool = pool
	pool.Touch(c.conn)
}

// send queues a packet that ties up so many bytes, from any goroutine. It never waits.
func (c *client) send(packet packets.ControlPacket, weight int) {
	if !c.outbox.put(packet, weight) {
		c.warn(warnBehind)
		c.hangUp()
	}
}

func (c *client) warn(what warning) { c.broker.warnings.warn(what, "client", c.conn.RemoteAddr()) }
