package mqtttest

import (
	"bytes"
	"net"
	"testing"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// Raw is a socket on which a test chooses every byte. It lasts until the test ends.
type Raw struct {
	net.Conn
	tb testing.TB
}

// Dial opens a socket to HOST:PORT, and sends nothing.
func Dial(tb testing.TB, address string) Raw {
	tb.Helper()
	conn, err := net.Dial("tcp", address)
	check(tb, err)
	tb.Cleanup(func() { _ = conn.Close() })
	check(tb, conn.SetDeadline(time.Now().Add(Timeout)))
	return Raw{conn, tb}
}

// LogIn sends a CONNECT, and returns the broker's answer.
func LogIn(tb testing.TB, address string, connect *packets.ConnectPacket) (Raw, *packets.ConnackPacket) {
	tb.Helper()
	r := Dial(tb, address)
	r.Send(Encode(connect))
	return r, Expect[*packets.ConnackPacket](r)
}

// Send writes bytes.
func (r Raw) Send(data []byte) {
	r.tb.Helper()
	_, err := r.Write(data)
	check(r.tb, err)
}

// Expect reads the next packet, which must be of the type given.
func Expect[P packets.ControlPacket](r Raw) P {
	r.tb.Helper()
	packet, err := packets.ReadPacket(r)
	check(r.tb, err)
	wanted, ok := packet.(P)
	if !ok {
		r.tb.Fatalf("got %.200v, want a %T", packet, wanted)
	}
	return wanted
}

// Encode returns a packet's bytes.
func Encode(packet packets.ControlPacket) []byte {
	var encoded bytes.Buffer
	_ = packet.Write(&encoded) // a buffer takes everything
	return encoded.Bytes()
}

// Login is the CONNECT of an MQTT 3.1.1 client with a clean session, no keep-alive and no password.
func Login(id string) *packets.ConnectPacket {
	return &packets.ConnectPacket{
		FixedHeader:  packets.FixedHeader{MessageType: packets.Connect},
		ProtocolName: "MQTT", ProtocolVersion: 4, CleanSession: true, ClientIdentifier: id,
	}
}

// Publication is an encoded PUBLISH. If its QoS needs an identifier, that is 7.
func Publication(topic, payload string, qos byte, retain bool) []byte {
	header := packets.FixedHeader{MessageType: packets.Publish, Qos: qos, Retain: retain}
	return Encode(&packets.PublishPacket{FixedHeader: header, TopicName: topic, MessageID: 7, Payload: []byte(payload)})
}

// Subscription is an encoded SUBSCRIBE.
func Subscription(filter string, qos byte) []byte {
	header := packets.FixedHeader{MessageType: packets.Subscribe, Qos: 1}
	return Encode(&packets.SubscribePacket{
		FixedHeader: header, MessageID: 1, Topics: []string{filter}, Qoss: []byte{qos},
	})
}
