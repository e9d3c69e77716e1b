package broker

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"tankd/internal/testkit/mqtttest"
	"tankd/internal/testkit/need"
)

// onBothBrokers holds our broker to what Mosquitto does.
func onBothBrokers(t *testing.T, test func(t *testing.T, address string)) {
	t.Run("embedded", func(t *testing.T) { test(t, start(t, Options{Listen: anyPort}).Address()) })
	t.Run("Mosquitto", func(t *testing.T) { test(t, mqtttest.StartMosquitto(t, "allow_anonymous true").Address) })
}

func logIn(t *testing.T, address, id string) mqtttest.Raw {
	t.Helper()
	client, _ := mqtttest.LogIn(t, address, mqtttest.Login(id))
	return client
}

func subscribe(client mqtttest.Raw, filter string, qos byte) {
	client.Send(mqtttest.Subscription(filter, qos))
	mqtttest.Expect[*packets.SubackPacket](client)
}

// publish returns when the broker has the message.
func publish(client mqtttest.Raw, topic, payload string, retain bool) {
	client.Send(mqtttest.Publication(topic, payload, 1, retain))
	mqtttest.Expect[*packets.PubackPacket](client)
}

func wantMessage(t *testing.T, client mqtttest.Raw, want string) (id uint16) {
	t.Helper()
	p := mqtttest.Expect[*packets.PublishPacket](client)
	got := fmt.Sprintf("%s %s qos%d", p.TopicName, p.Payload, p.Qos)
	if p.Retain {
		got += " retained"
	}
	if p.Dup {
		got += " again"
	}
	if got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
	return p.MessageID
}

// wantNothingMore relies on a ping's being answered after all that went before.
func wantNothingMore(client mqtttest.Raw) {
	client.Send(mqtttest.Encode(packets.NewControlPacket(packets.Pingreq)))
	mqtttest.Expect[*packets.PingrespPacket](client)
}

func wantHangUp(t *testing.T, client mqtttest.Raw) {
	t.Helper()
	if _, err := io.Copy(io.Discard, client); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the broker did not hang up")
	}
}

func leave(t *testing.T, client mqtttest.Raw) {
	t.Helper()
	client.Send(mqtttest.Encode(packets.NewControlPacket(packets.Disconnect)))
	wantHangUp(t, client)
}

func TestFilters(t *testing.T) {
	topics := []string{"a", "a/b", "a/b/c", "a/", "/a", "ab", "A", "$x/b", "a/$b"}
	onBothBrokers(t, func(t *testing.T, address string) {
		sender := logIn(t, address, "sender")
		for filter, want := range map[string]string{
			"a": "a", "a/#": "a a/b a/b/c a/ a/$b", "+": "a ab A", "a/+": "a/b a/ a/$b", "+/+": "a/b a/ /a a/$b",
			"+/b/#": "a/b a/b/c", "#": "a a/b a/b/c a/ /a ab A a/$b", "$x/#": "$x/b", "a/+/c": "a/b/c", "a/b/c/+": "",
		} {
			client := logIn(t, address, "")
			subscribe(client, filter, 0)
			for _, topic := range topics {
				publish(sender, topic, "x", false)
			}
			for topic := range strings.FieldsSeq(want) {
				wantMessage(t, client, topic+" x qos0")
			}
			wantNothingMore(client)
		}
	})
}

func TestRetainedMessages(t *testing.T) {
	onBothBrokers(t, func(t *testing.T, address string) {
		sender, client := logIn(t, address, "sender"), logIn(t, address, "client")
		publish(sender, "a", "old", true)
		publish(sender, "a", "new", true)
		publish(sender, "a", "passing", false)
		subscribe(client, "+", 0)
		wantMessage(t, client, "a new qos0 retained")
		publish(sender, "a", "", true)
		wantMessage(t, client, "a  qos0")
		subscribe(client, "+", 0)
		wantNothingMore(client)

		header := packets.FixedHeader{MessageType: packets.Unsubscribe, Qos: 1}
		request := &packets.UnsubscribePacket{FixedHeader: header, MessageID: 2, Topics: []string{"+"}}
		client.Send(mqtttest.Encode(request))
		mqtttest.Expect[*packets.UnsubackPacket](client)
		publish(sender, "a", "unheard", false)
		wantNothingMore(client)
	})
}

func TestAWillIsPublishedUnlessTheClientSaysGoodbye(t *testing.T) {
	t.Parallel()
	onBothBrokers(t, func(t *testing.T, address string) {
		watcher := logIn(t, address, "watcher")
		subscribe(watcher, "status", 0)
		withWill := func(will string, keepAlive uint16) mqtttest.Raw {
			login := mqtttest.Login("tank")
			login.WillFlag, login.WillRetain, login.WillTopic, login.WillMessage = true, true, "status", []byte(will)
			login.Keepalive = keepAlive
			client, _ := mqtttest.LogIn(t, address, login)
			return client
		}
		leave(t, withWill("left", 0))
		_ = withWill("vanished", 0).Close()
		wantMessage(t, watcher, "status vanished qos0")
		withWill("silent", 1)
		wantMessage(t, watcher, "status silent qos0")

		// The will of the old connection must not overwrite what the new one says.
		old := withWill("replaced", 0)
		publish(logIn(t, address, "tank"), "status", "online", true)
		wantHangUp(t, old)
		wantMessage(t, watcher, "status replaced qos0")
		wantMessage(t, watcher, "status online qos0")
	})
}

func TestQoS2ArrivesOnce(t *testing.T) {
	onBothBrokers(t, func(t *testing.T, address string) {
		sender, client := logIn(t, address, "sender"), logIn(t, address, "client")
		subscribe(client, "a", 2)
		for _, payload := range []string{"first", "second"} {
			for _, duplicate := range []byte{0, 0x08} {
				packet := mqtttest.Publication("a", payload, 2, false)
				packet[0] |= duplicate
				sender.Send(packet)
				mqtttest.Expect[*packets.PubrecPacket](sender)
			}
			sender.Send(mqtttest.Encode(acknowledgement(packets.Pubrel, 7)))
			mqtttest.Expect[*packets.PubcompPacket](sender)

			id := wantMessage(t, client, "a "+payload+" qos2")
			client.Send(mqtttest.Encode(acknowledgement(packets.Pubrec, id)))
			mqtttest.Expect[*packets.PubrelPacket](client)
			client.Send(mqtttest.Encode(acknowledgement(packets.Pubcomp, id)))
			wantNothingMore(client)
		}
	})
}

func TestASessionOutlastsItsConnectionIfAskedTo(t *testing.T) {
	onBothBrokers(t, func(t *testing.T, address string) {
		resume := func(wantPresent bool) mqtttest.Raw {
			t.Helper()
			login := mqtttest.Login("logger")
			login.CleanSession = false
			client, answer := mqtttest.LogIn(t, address, login)
			if answer.SessionPresent != wantPresent {
				t.Fatalf("session present: %v", answer.SessionPresent)
			}
			return client
		}
		sender, client := logIn(t, address, "sender"), resume(false)
		subscribe(client, "a", 2)
		publish(sender, "a", "unanswered", false)
		wantMessage(t, client, "a unanswered qos1")
		leave(t, client)
		sender.Send(mqtttest.Publication("a", "lost", 0, false))
		publish(sender, "a", "missed", false)

		client = resume(true)
		for _, want := range []string{"a unanswered qos1 again", "a missed qos1"} {
			id := wantMessage(t, client, want)
			client.Send(mqtttest.Encode(acknowledgement(packets.Puback, id)))
		}
		leave(t, client)
		wantNothingMore(resume(true))
		leave(t, logIn(t, address, "logger"))
		resume(false)
	})
}

func TestABreachOfTheProtocolEndsOnlyThatConnection(t *testing.T) {
	onBothBrokers(t, func(t *testing.T, address string) {
		bystander := logIn(t, address, "bystander")
		subscribe(bystander, "#", 0)
		for _, breach := range [][]byte{
			mqtttest.Publication("a/#", "x", 0, false), mqtttest.Publication("", "x", 0, false),
			[]byte("\x30\x03\x00\x01\xff"), mqtttest.Publication("a", "x", 3, false),
			mqtttest.Subscription("a", 3), mqtttest.Encode(mqtttest.Login("twice")), []byte("\x30\x03\x00\x09a"),
		} {
			client := logIn(t, address, "")
			client.Send(breach)
			wantHangUp(t, client)
		}
		wantNothingMore(bystander)
	})
}

func TestMosquittosOwnClientsWorkAtEveryQoS(t *testing.T) {
	pub, sub := need.Program(t, "mosquitto_pub"), need.Program(t, "mosquitto_sub")
	url := "mqtt://" + start(t, Options{Listen: anyPort}).Address() + "/a"
	for _, version := range []string{"31", "311"} {
		for _, qos := range []string{"0", "1", "2"} {
			sent := version + qos
			common := []string{"-L", url + sent, "-V", version, "-q", qos}
			if out, err := exec.Command(pub, append(common, "-r", "-m", sent)...).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			out, err := exec.Command(sub, append(common, "-C", "1", "-W", "20")...).CombinedOutput()
			if err != nil || string(bytes.TrimSpace(out)) != sent {
				t.Errorf("version %s, QoS %s: %v: %s", version, qos, err, out)
			}
		}
	}
}
