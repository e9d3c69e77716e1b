package broker

import (
	"bufio"
	"bytes"
	"testing"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

func TestOnlyTheOneTopicIsNeverRetained(t *testing.T) {
	b := start(t, Options{Listen: anyPort, NeverRetained: "a/cmd"})
	live, sender := connect(t, b).Subscribe("a/#"), connect(t, b)
	for _, topics := range [][2]string{{"a/cmd", "a/cmd/retained"}, {"a/cmds", "a/cmds"}, {"a/c", "a/c"}} {
		sender.Retain(topics[0], "x")
		if got := live.Next(t).Topic; got != topics[1] {
			t.Errorf("%s arrived on %s", topics[0], got)
		}
	}
	late := connect(t, b).Subscribe("a/cmd/#")
	sender.Publish("a/cmd", "new")
	if first := late.Next(t); first.Topic != "a/cmd" || string(first.Payload) != "new" {
		t.Errorf("a later subscriber first got %s %s", first.Topic, first.Payload)
	}
}

func FuzzPassPacket(f *testing.F) {
	f.Add("a/cmd", bytes.Repeat([]byte("x"), 120), true, byte(0)) // moving it makes its length a byte longer
	f.Add("a/cmd", []byte{}, true, byte(2))
	f.Add("a/cmd", []byte("x"), false, byte(1))
	f.Add("a", []byte("/cmd"), true, byte(0))
	f.Fuzz(func(t *testing.T, topic string, payload []byte, retain bool, qos byte) {
		pass := func(sent []byte) []byte {
			var passed bytes.Buffer
			out := bufio.NewWriter(&passed)
			_, _ = passPacket(out, bufio.NewReader(bytes.NewReader(sent)), "a/cmd"), out.Flush()
			return passed.Bytes()
		}
		encode := func(topic string, retain bool) []byte {
			var packet bytes.Buffer
			header := packets.FixedHeader{MessageType: packets.Publish, Qos: qos % 3, Retain: retain}
			_ = (&packets.PublishPacket{FixedHeader: header, TopicName: topic, MessageID: 7, Payload: payload}).Write(&packet)
			return packet.Bytes()
		}
		pass(payload) // noise must not panic
		want := encode(topic, retain)
		if retain && topic == "a/cmd" {
			want = encode("a/cmd/retained", false)
		}
		if got := pass(encode(topic, retain)); !bytes.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
