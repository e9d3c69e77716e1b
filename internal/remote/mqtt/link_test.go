package mqtt_test

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tankd/internal/remote/mqtt"
	"tankd/internal/testkit/mqtttest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A testLink is a link with a queue, a subscription to "in", and its log.
type testLink struct {
	*mqtt.Link
	queue   *mqtt.Queue
	in, log mqtttest.Inbox
}

type logTo mqtttest.Inbox

func (l logTo) Write(line []byte) (int, error) {
	l <- mqtt.Message{Payload: bytes.Clone(line)}
	return len(line), nil
}

func start(t *testing.T, e mqtt.Endpoint) testLink {
	t.Helper()
	log := mqtttest.NewInbox()
	link, err := mqtt.New(mqtt.Options{
		Endpoint: e, ClientID: "tank", Log: slog.New(slog.NewTextHandler(logTo(log), nil)),
		Hello: &mqtt.Message{Topic: "status", Payload: []byte("hello"), Retained: true},
		Will:  &mqtt.Message{Topic: "status", Payload: []byte("gone"), Retained: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	r := testLink{link, link.NewQueue(8, time.Hour), mqtttest.NewInbox(), log}
	link.Subscribe("in", r.in.Put)
	link.Start()
	t.Cleanup(link.Close)
	return r
}

func at(address string) mqtt.Endpoint { return mqtt.Endpoint{URL: "mqtt://" + address} }

func TestCarriesOnAfterTheBrokerRestarts(t *testing.T) {
	t.Parallel()
	m := mqtttest.StartMosquitto(t, "allow_anonymous true")
	link := start(t, at(m.Address))
	mqtttest.Eventually(t, "a connection", link.Connected)
	m.Kill()
	link.log.Await(t, "no connection")
	if link.Connected() {
		t.Error("connected to a dead broker")
	}
	m.Start()
	user := mqtttest.Connect(t, at(m.Address))
	inbox := user.Subscribe("#")
	inbox.Await(t, "hello")
	user.Publish("in", "a command")
	link.in.Await(t, "a command")
	link.queue.Publish(mqtt.Message{Topic: "out", Payload: []byte("last words")})
	link.Close()
	inbox.Await(t, "last words")
	inbox.Await(t, "gone")
}

func TestNothingSentWhileAwayIsDelivered(t *testing.T) {
	t.Parallel()
	m := mqtttest.StartMosquitto(t, "allow_anonymous true", "queue_qos0_messages true")
	user := mqtttest.Connect(t, at(m.Address))
	status := user.Subscribe("status")
	link := start(t, at(m.Address))
	status.Await(t, "hello")

	// A twin evicts the link, which the broker treats as its death.
	twin, err := mqtt.New(mqtt.Options{Endpoint: at(m.Address), ClientID: "tank"})
	if err != nil {
		t.Fatal(err)
	}
	twin.Start()
	status.Await(t, "gone")
	user.Publish("in", "stale")
	twin.Close()
	link.log.Await(t, "another tank may have the same id")
	status.Await(t, "hello")
	user.Publish("in", "fresh")
	if got := link.in.Next(t); string(got.Payload) != "fresh" {
		t.Errorf("received %q", got.Payload)
	}
}

func TestAHugeRetainedMessageKeepsNothingOut(t *testing.T) {
	t.Parallel()
	m := mqtttest.StartMosquitto(t, "allow_anonymous true")
	user := mqtttest.Connect(t, at(m.Address))
	user.Retain("in", strings.Repeat("x", 5<<20))
	link := start(t, at(m.Address))
	got := link.in.Next(t)
	clipped := len(got.Payload) <= mqtt.MaxIncoming && len(got.Payload) >= mqtt.MaxIncoming-10
	if !got.Retained || !clipped {
		t.Errorf("received %d bytes, retained: %v", len(got.Payload), got.Retained)
	}
	user.Publish("in", "stop")
	if got := link.in.Next(t); string(got.Payload) != "stop" {
		t.Errorf("then received %.20q", got.Payload)
	}
}

// stall publishes until the socket's buffers are full, which shows as a long run of drops.
func stall(t *testing.T, link testLink) {
	t.Helper()
	big := mqtt.Message{Topic: "out", Payload: make([]byte, 1<<20)}
	streak := 0
	mqtttest.Eventually(t, "the socket to fill", func() bool {
		before := link.Dropped()
		link.queue.Publish(big)
		streak++
		if link.Dropped() == before {
			streak = 0
		}
		return streak == 100
	})
}

func TestAPeerThatStopsReading(t *testing.T) {
	t.Parallel()
	t.Run("holds up neither Publish nor Close", func(t *testing.T) {
		t.Parallel()
		link := start(t, at(mqtttest.DeafBroker(t)))
		mqtttest.Eventually(t, "a connection", link.Connected)
		stall(t, link)
		before := link.Dropped()
		link.Close()
		if lost := link.Dropped() - before; lost < 8 {
			t.Errorf("a full queue of 8 was abandoned, but %d drops were counted", lost)
		}
	})
	t.Run("is given up and tried again", func(t *testing.T) {
		t.Parallel()
		link := start(t, at(mqtttest.DeafBroker(t)))
		mqtttest.Eventually(t, "a connection", link.Connected)
		stall(t, link)
		link.log.Await(t, "no connection")
		link.log.Await(t, "connected to")
	})
}
