package broker

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"tankd/internal/remote/mqtt"
	"tankd/internal/testkit/mqtttest"
)

// logLines is a log whose lines a test can wait for.
type logLines struct{ mqtttest.Inbox }

func (l logLines) Write(line []byte) (int, error) {
	l.Put(mqtt.Message{Payload: slices.Clone(line)})
	return len(line), nil
}

func newLog() (*slog.Logger, mqtttest.Inbox) {
	lines := logLines{mqtttest.NewInbox()}
	return slog.New(slog.NewTextHandler(lines, nil)), lines.Inbox
}

func wantStopTaken(t *testing.T, b *Broker, taken mqtttest.Inbox) {
	t.Helper()
	connect(t, b).Publish("a/cmd", "stop")
	taken.Await(t, "stop")
}

func TestNeedsNoDisk(t *testing.T) {
	tmp := t.TempDir()
	t.Setenv("TMPDIR", filepath.Join(tmp, "missing"))
	b, taken := tapped(t, Options{})
	connect(t, b).Retain("a/status", "kept")
	wantStopTaken(t, b, taken)
	if files, _ := os.ReadDir(tmp); len(files) > 0 {
		t.Errorf("it wrote %v", files)
	}
}

func TestAFullStoreKeepsNobodyOut(t *testing.T) {
	t.Parallel()
	for name, fill := range map[string]struct{ count, size int }{"large": {20, 900_000}, "small": {25_000, 1}} {
		t.Run(name, func(t *testing.T) {
			log, logged := newLog()
			b, taken := tapped(t, Options{Log: log})
			tank := connect(t, b)
			tank.Retain("a/status", "off")
			filler, _ := mqtttest.LogIn(t, b.Address(), mqtttest.Login("filler"))
			for i := range fill.count {
				filler.Send(mqtttest.Publication(fmt.Sprint("junk/", i), strings.Repeat("x", fill.size), 0, true))
			}
			filler.Send(mqtttest.Publication("done", "", 1, false))
			mqtttest.Expect[*packets.PubackPacket](filler)

			wantStopTaken(t, b, taken)
			logged.Await(t, "no room to retain")
			tank.Retain("a/status", "online, which is longer")
			// All that is kept is more than a client may otherwise fall behind by.
			connect(t, b).Subscribe("#").Await(t, "online")
		})
	}
}

func TestReplacedRetainedMessagesCountAgainstAClientThatNeverConfirms(t *testing.T) {
	log, logged := newLog()
	b, _ := tapped(t, Options{Log: log})
	sender, hoarder := logIn(t, b.Address(), "sender"), logIn(t, b.Address(), "hoarder")
	const size = 900_000
	for range (maxRetained+smallReserve)/size + maxBehind/size + 1 {
		publish(sender, "big", strings.Repeat("x", size), true)
		subscribe(hoarder, "big", 1)
		mqtttest.Expect[*packets.PublishPacket](hoarder)
		hoarder.Send(mqtttest.Encode(&packets.UnsubscribePacket{
			FixedHeader: packets.FixedHeader{
				MessageType: packets.Unsubscribe,
				Qos:         1,
			},
			MessageID: 1,
			Topics:    []string{"big"},
		}))
		mqtttest.Expect[*packets.UnsubackPacket](hoarder)
	}
	subscribe(hoarder, "big", 1)
	logged.Await(t, "too far behind")
}

func TestLargeRetainedMessagesLeaveRoomForAnotherTanksStatus(t *testing.T) {
	b := start(t, Options{Listen: anyPort})
	client := connect(t, b)
	for size := 900_000; size > smallMessage; size /= 2 {
		for i := range 20 {
			client.Retain(fmt.Sprint("junk/", size, "/", i), strings.Repeat("x", size))
		}
	}
	client.Retain("b/status", "online")
	connect(t, b).Subscribe("b/status").Await(t, "online")
}

func TestIdleSocketsKeepNobodyOut(t *testing.T) {
	t.Parallel()
	login := func(i int) *packets.ConnectPacket { return mqtttest.Login(fmt.Sprint("idle", i)) }
	for name, idle := range map[string]func(t *testing.T, address string, i int){
		"silent": func(t *testing.T, address string, _ int) { mqtttest.Dial(t, address) },
		"half a login": func(t *testing.T, address string, i int) {
			mqtttest.Dial(t, address).Send(mqtttest.Encode(login(i))[:9])
		},
		"logged in": func(t *testing.T, address string, i int) { mqtttest.LogIn(t, address, login(i)) },
		"half a message": func(t *testing.T, address string, i int) {
			client, _ := mqtttest.LogIn(t, address, login(i))
			client.Send(mqtttest.Publication("a/cmd", "arm", 0, false)[:5])
		},
		"subscribed": func(t *testing.T, address string, i int) {
			client, _ := mqtttest.LogIn(t, address, login(i))
			client.Send(mqtttest.Subscription("nothing", 0))
			mqtttest.Expect[*packets.SubackPacket](client)
		},
	} {
		t.Run(name, func(t *testing.T) {
			log, logged := newLog()
			b, taken := tapped(t, Options{Log: log})
			tank := connect(t, b)
			echo := tank.Subscribe("a/state")
			for i := range 600 {
				idle(t, b.Address(), i)
				if i%50 == 0 {
					tank.Publish("a/state", "still here")
					echo.Next(t)
				}
			}
			wantStopTaken(t, b, taken)
			logged.Await(t, "too many connections")
		})
	}
}

func TestSocketsThatDoNothingDisplaceNoSubscriber(t *testing.T) {
	b := start(t, Options{Listen: anyPort})
	quiet := connect(t, b).Subscribe("a/event")
	for i := range 2 * maxClients {
		mqtttest.Dial(t, b.Address())
		mqtttest.LogIn(t, b.Address(), mqtttest.Login(fmt.Sprint(i)))
	}
	connect(t, b).Publish("a/event", "fault")
	quiet.Await(t, "fault")
}

func TestAnMQTT5ClientIsRefusedAloud(t *testing.T) {
	log, logged := newLog()
	b := start(t, Options{Listen: anyPort, Log: log})
	client := mqtttest.Dial(t, b.Address())
	// Version 5 has properties, here "receive maximum", between the keep-alive and the client's identifier.
	client.Send([]byte("\x10\x10\x00\x04MQTT\x05\x02\x00\x3c\x03\x21\x00\x14\x00\x00"))
	code := mqtttest.Expect[*packets.ConnackPacket](client).ReturnCode
	if code != packets.ErrRefusedBadProtocolVersion {
		t.Errorf("the return code is %d", code)
	}
	line := string(logged.Await(t, "MQTT 5").Payload)
	if !strings.Contains(line, "3.1.1") || !strings.Contains(line, "Mosquitto") {
		t.Errorf("no remedy in %s", line)
	}
}
