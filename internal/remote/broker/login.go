package broker

import (
	"bytes"
	"crypto/subtle"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

const (
	loginTimeout = 5 * time.Second
	// maxLogin bytes hold the largest will. Anyone can make the broker set that much aside.
	maxLogin = 96 << 10
)

// readLogin returns the client's CONNECT if it may come in. Otherwise it tells the client and the log why not.
func (c *client) readLogin() (*packets.ConnectPacket, bool) {
	_ = c.conn.SetReadDeadline(time.Now().Add(loginTimeout)) // if this fails, so does the read
	// Every CONNECT is longer than this, and has its version within it.
	const versionWithin = 12
	start, err := c.in.Peek(versionWithin)
	switch {
	case err != nil:
		return nil, false
	case start[0] != packets.Connect<<4:
		c.warn(warnNotMQTT)
		return nil, false
	case bytes.Contains(start, []byte("\x00\x04MQTT\x05")): // the rest would not decode
		c.warn(warnVersion5)
		c.refuse(packets.ErrRefusedBadProtocolVersion)
		return nil, false
	}
	packet, err := packets.ReadPacketWithLimit(c.in, maxLogin)
	if err != nil {
		return nil, false
	}
	login := packet.(*packets.ConnectPacket)
	switch code := c.broker.loginCode(login); code {
	case packets.Accepted:
		return login, true
	case packets.ErrProtocolViolation:
		c.warn(warnNotMQTT)
	case packets.ErrRefusedNotAuthorised:
		c.warn(warnPassword)
		c.refuse(code)
	default:
		c.refuse(code)
	}
	return nil, false
}

func (c *client) refuse(code byte) { _ = connack(code, false).Write(timedWriter{c.conn}) }

// loginCode returns the code with which to answer a login.
func (b *Broker) loginCode(login *packets.ConnectPacket) byte {
	// A bridge counts on seeing retain flags, and on not getting its own messages. Refused, it comes back as a client.
	const bridgeBit = 0x80
	if login.ProtocolVersion&bridgeBit != 0 {
		return packets.ErrRefusedBadProtocolVersion
	}
	if code := login.Validate(); code != packets.Accepted {
		return code
	}
	validWill := validTopic(login.WillTopic) && login.WillQos <= exactlyOnce
	if login.WillFlag && !validWill {
		return packets.ErrProtocolViolation
	}
	o := b.options
	known := login.Username == o.Username && subtle.ConstantTimeCompare(login.Password, []byte(o.Password)) == 1
	if o.Password != "" && !known {
		return packets.ErrRefusedNotAuthorised
	}
	return packets.Accepted
}
