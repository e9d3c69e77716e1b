package broker

import (
	"bytes"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"tankd/internal/remote/mqtt"
	"tankd/internal/testkit/mqtttest"
)

func tapped(t *testing.T, o Options) (*Broker, mqtttest.Inbox) {
	t.Helper()
	o.Listen = anyPort
	b, taken := start(t, o), mqtttest.NewInbox()
	take := func(payload []byte, retained bool) { taken.Put(mqtt.Message{Payload: payload, Retained: retained}) }
	b.SetTap(Tap{Topic: "a/cmd", Take: take})
	return b, taken
}

// loginWithWill has a will on the tapped topic.
func loginWithWill(password string) []byte {
	return mqtttest.Encode(&packets.ConnectPacket{
		FixedHeader:  packets.FixedHeader{MessageType: packets.Connect},
		ProtocolName: "MQTT", ProtocolVersion: 4, CleanSession: true,
		UsernameFlag: true, Username: "tankd", PasswordFlag: true, Password: []byte(password),
		WillFlag: true, WillTopic: "a/cmd", WillMessage: []byte("will"),
	})
}

// sendAndClose sends packets without waiting for any answer, and returns when the broker hangs up.
func sendAndClose(t *testing.T, b *Broker, sent ...[]byte) {
	t.Helper()
	conn, err := net.Dial("tcp", b.Address())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(mqtttest.Timeout))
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
	command := mqtttest.Publication("a/cmd", "arm", 0, false)
	goodbye := mqtttest.Encode(packets.NewControlPacket(packets.Disconnect))
	for _, c := range []struct {
		sent [][]byte
		want string
	}{
		{[][]byte{command, command}, ""},
		{[][]byte{loginWithWill("sardine"), command}, ""},
		{[][]byte{loginWithWill("swordfish"), command, goodbye}, "arm "},
		{[][]byte{loginWithWill("swordfish"), command, command[:len(command)-1]}, "arm will "},
	} {
		sendAndClose(t, b, c.sent...)
		var got string
		for len(taken) > 0 {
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
	flood := bytes.Repeat(mqtttest.Publication("a/cmd", strings.Repeat("x", 1000), 0, false), 10000)
	sendAndClose(t, b, loginWithWill(""), flood, mqtttest.Publication("a/cmd", "stop", 1, false))
	if len(taken) != 10002 {
		t.Errorf("it took %d, with the stop and the will", len(taken))
	}
	taken.Await(t, "stop")
}

func TestAClientThatDoesNotReadIsDroppedAndHoldsUpNobody(t *testing.T) {
	log, logged := newLog()
	b, taken := tapped(t, Options{Log: log})
	deaf, _ := mqtttest.LogIn(t, b.Address(), mqtttest.Login("deaf"))
	subscribe(deaf, "#", 0)
	sender := logIn(t, b.Address(), "sender")
	for range 40 {
		publish(sender, "big", strings.Repeat("x", 1<<20), false)
	}
	wantStopTaken(t, b, taken)
	logged.Await(t, "too far behind")
	wantHangUp(t, deaf)
}

// FuzzClient sends anything after a login, and on its own. The broker must go on taking stops.
func FuzzClient(f *testing.F) {
	f.Add(slices.Concat(mqtttest.Subscription("+/#", 2), mqtttest.Publication("a/b", "x", 2, true)))
	f.Add(mqtttest.Encode(acknowledgement(packets.Pubrec, 1)))
	f.Add(mqtttest.Subscription("", 0))
	f.Add([]byte("\x82\x02\x00\x01"))
	f.Add(loginWithWill("x"))
	f.Fuzz(func(t *testing.T, sent []byte) {
		b, taken := tapped(t, Options{})
		sent = sent[:min(len(sent), 1000)]
		sendAndClose(t, b, sent)
		sendAndClose(t, b, loginWithWill(""), sent)
		sendAndClose(t, b, loginWithWill(""), mqtttest.Publication("a/cmd", "stop", 0, false))
		taken.Await(t, "stop")
	})
}
