package broker

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"tankd/internal/mqtt"
	"tankd/internal/mqtt/mqtttest"
)

func tapped(t *testing.T, o Options) (*Broker, mqtttest.Inbox) {
	t.Helper()
	o.Listen = anyPort
	b, taken := start(t, o), mqtttest.NewInbox()
	b.SetTap(Tap{"a/cmd", func(payload []byte, retained bool) { taken.Put(mqtt.Message{Payload: payload, Retained: retained}) }})
	return b, taken
}

func encode(packet packets.ControlPacket) []byte {
	var encoded bytes.Buffer
	_ = packet.Write(&encoded)
	return encoded.Bytes()
}

func publication(topic, payload string, qos byte, retain bool) []byte {
	header := packets.FixedHeader{MessageType: packets.Publish, Qos: qos, Retain: retain}
	return encode(&packets.PublishPacket{FixedHeader: header, TopicName: topic, MessageID: 7, Payload: []byte(payload)})
}

// greeting has a will on the tapped topic.
func greeting(password string) []byte {
	return encode(&packets.ConnectPacket{
		FixedHeader: packets.FixedHeader{MessageType: packets.Connect}, ProtocolName: "MQTT", ProtocolVersion: 4, CleanSession: true,
		UsernameFlag: true, Username: "tankd", PasswordFlag: true, Password: []byte(password),
		WillFlag: true, WillTopic: "a/cmd", WillMessage: []byte("will"),
	})
}

// blurt sends packets without waiting for any answer, and returns when the broker hangs up.
func blurt(t *testing.T, b *Broker, sent ...[]byte) {
	t.Helper()
	conn, err := net.Dial("tcp", b.Address())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(mqtttest.Patience))
	if _, err := conn.Write(slices.Concat(sent...)); err != nil {
		t.Fatal(err)
	}
	_ = conn.(*net.TCPConn).CloseWrite()
	_, _ = io.Copy(io.Discard, conn)
}

func TestATapSeesTheRetainFlagAndNothingIsKept(t *testing.T) {
	b, taken := tapped(t, Options{})
	live, sender := connect(t, b).Subscribe("a/cmd"), connect(t, b)
	sender.Retain("a/cmds", "another topic")
	sender.Retain("a/cmd", "old")
	if m := taken.Next(t); !m.Retained || string(m.Payload) != "old" {
		t.Errorf("it took %+v", m)
	}
	live.Await(t, "old")
	late := connect(t, b).Subscribe("a/cmd")
	sender.Publish("a/cmd", "new")
	if first, m := late.Next(t), taken.Next(t); string(first.Payload) != "new" || m.Retained {
		t.Errorf("a later subscriber first got %s, and the tap %+v", first.Payload, m)
	}
}

func TestATapTakesOnlyFromThoseLetIn(t *testing.T) {
	b, taken := tapped(t, Options{Username: "tankd", Password: "swordfish"})
	command, goodbye := publication("a/cmd", "arm", 0, false), encode(packets.NewControlPacket(packets.Disconnect))
	for _, c := range []struct {
		sent [][]byte
		want string
	}{
		{[][]byte{command, command}, ""},
		{[][]byte{greeting("sardine"), command}, ""},
		{[][]byte{greeting("swordfish"), command, goodbye}, "arm "},
		{[][]byte{greeting("swordfish"), command, command[:len(command)-1]}, "arm will "},
	} {
		var got string
		for blurt(t, b, c.sent...); len(taken) > 0; {
			got += string(taken.Next(t).Payload) + " "
		}
		if got != c.want {
			t.Errorf("from %q it took %q, want %q", c.sent, got, c.want)
		}
	}
}

func TestATapMissesNothingInAFlood(t *testing.T) {
	b, taken := tapped(t, Options{})
	// A subscriber that fell this far behind would be disconnected.
	flood := bytes.Repeat(publication("a/cmd", strings.Repeat("x", 1000), 0, false), 10000)
	blurt(t, b, greeting(""), flood, publication("a/cmd", "stop", 1, false))
	if len(taken) != 10002 {
		t.Errorf("it took %d, with the stop and the will", len(taken))
	}
	taken.Await(t, "stop")
}

func FuzzVisit(f *testing.F) {
	f.Add("a/cmd", strings.Repeat("x", 300), true, byte(0))
	f.Add("a/cmd", "", true, byte(2))
	f.Add("a/cmd", "\x32\x07\x00\x05a/cmd", false, byte(1))
	f.Add("a", "/cmd", true, byte(0))
	f.Fuzz(func(t *testing.T, topic, payload string, retain bool, qos byte) {
		pass := func(sent []byte) (passed []byte, taken []string) {
			var out bytes.Buffer
			tap, verdict := &Tap{"a/cmd", func(p []byte, _ bool) { taken = append(taken, string(p)) }}, make(chan bool, 1)
			verdict <- true
			visit{bufio.NewReader(bytes.NewReader(append(greeting(""), sent...))), bufio.NewWriter(&out), func() *Tap { return tap }}.pass(verdict)
			return bytes.TrimPrefix(out.Bytes(), greeting("")), taken
		}
		pass([]byte(payload)) // noise must not panic
		want := []string{"will"}
		if topic == "a/cmd" {
			want = []string{payload, "will"}
		}
		passed, taken := pass(publication(topic, payload, qos%3, retain))
		if !bytes.Equal(passed, publication(topic, payload, qos%3, retain && topic != "a/cmd")) || len(payload) < mqtt.MaxIncoming/2 && !slices.Equal(taken, want) {
			t.Errorf("it passed %q, and took %q", passed, taken)
		}
	})
}
