package telemetry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tankd/hal"
	"tankd/internal/remote/broker"
	"tankd/internal/remote/command"
	"tankd/internal/remote/mqtt"
	"tankd/internal/testkit/mqtttest"
)

// An armableTank is a tank that can only be armed and stopped.
type armableTank struct {
	mu    sync.Mutex
	armed bool
}

func (l *armableTank) Stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.armed = false
}

func (l *armableTank) Arm(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if ctx.Err() == nil {
		l.armed = true
	}
	return ctx.Err()
}

func (l *armableTank) isArmed() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.armed
}

func (*armableTank) Start(context.Context, command.Start) error { return errors.ErrUnsupported }
func (*armableTank) Drive(context.Context, command.Drive) error { return errors.ErrUnsupported }
func (*armableTank) SetPose(context.Context, hal.Pose) error    { return errors.ErrUnsupported }

func serve(tb testing.TB, url string) (*armableTank, *Publisher) {
	tb.Helper()
	tank := new(armableTank)
	commands := command.NewDispatcher(tank)
	tb.Cleanup(commands.Close)
	return tank, open(tb, Options{Commands: commands}, "mqtt.url="+url)
}

const cmdTopic, replyTopic = "tankd/red/cmd", "tankd/red/reply"

// operator connects, and waits until the tank is listening.
func operator(tb testing.TB, e mqtt.Endpoint) (*mqtttest.Client, mqtttest.Inbox) {
	tb.Helper()
	user := mqtttest.Connect(tb, e)
	replies := user.Subscribe(replyTopic)
	user.Subscribe("tankd/red/status").Await(tb, `"online":true`)
	return user, replies
}

var brokers = map[string]func(*testing.T) string{
	"embedded": func(*testing.T) string { return "embedded" },
	"Mosquitto": func(t *testing.T) string {
		return mqtttest.StartMosquitto(t, "allow_anonymous true", "max_queued_messages 0").Address
	},
}

func TestARetainedCommandIsRefusedEvenWhenItIsNew(t *testing.T) {
	for name, url := range brokers {
		t.Run(name, func(t *testing.T) {
			tank, p := serve(t, url(t))
			user, replies := operator(t, p.Endpoint())
			user.Retain(cmdTopic, `{"id":"kept","cmd":"arm"}`)
			replies.Await(t, `{"id":"kept","ok":false,"error":"retained`)
			if tank.isArmed() {
				t.Fatal("armed by a retained command")
			}
			user.Publish(cmdTopic, `{"id":"plain","cmd":"arm"}`)
			replies.Await(t, `{"id":"plain","ok":true}`)
			user.Retain(cmdTopic, `{"id":"halt","cmd":"stop"}`)
			replies.Await(t, `{"id":"halt","ok":true}`)
			if tank.isArmed() {
				t.Error("a retained stop did not stop it")
			}
		})
	}
}

func TestABrokerThatRefusesBridgesStillCarriesCommands(t *testing.T) {
	b, err := broker.Start(broker.Options{Listen: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	_, p := serve(t, b.Address())
	user, replies := operator(t, p.Endpoint())
	user.Publish(cmdTopic, `{"id":"1","cmd":"arm"}`)
	replies.Await(t, `{"id":"1","ok":true}`)
}

// A broker that comes back between the two ways of connecting looks like one that hangs up on bridges.
func TestAConnectionThatFailsOnceDoesNotLetRetainedCommandsIn(t *testing.T) {
	m := mqtttest.StartMosquitto(t, "allow_anonymous true")
	listener := mqtttest.Listen(t)
	go func() {
		for first := true; ; first = false {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", m.Address)
			if err != nil {
				_ = client.Close()
				return
			}
			for from, to := range map[net.Conn]net.Conn{client: server, server: client} {
				go func() {
					if !first {
						_, _ = io.Copy(to, from)
					}
					_ = to.Close()
				}()
			}
		}
	}()
	tank, _ := serve(t, listener.Addr().String())
	user, replies := operator(t, mqtt.Endpoint{URL: "mqtt://" + m.Address})
	user.Retain(cmdTopic, `{"id":"kept","cmd":"arm"}`)
	reply := replies.Next(t).Payload
	if tank.isArmed() {
		t.Errorf("armed, with the reply %s", reply)
	}
}

func TestStopWorksInAFlood(t *testing.T) {
	for name, url := range brokers {
		t.Run(name, func(t *testing.T) {
			tank, p := serve(t, url(t))
			user, replies := operator(t, p.Endpoint())
			user.Publish(cmdTopic, `{"id":"big","cmd":"arm","pad":"`+strings.Repeat("x", 500<<10)+`"}`)
			replies.Await(t, `{"id":"big","ok":false,"error":"oversized`)
			user.Publish(cmdTopic, `{"id":"first","cmd":"arm"}`)
			replies.Await(t, `{"id":"first","ok":true}`)
			for i := range 5000 {
				user.Publish(cmdTopic, fmt.Sprintf(`{"id":%d,"cmd":"arm"}`, i))
			}
			user.Publish(cmdTopic, `{"id":"last","cmd":"stop"}`)
			replies.Await(t, `{"id":"last","ok":true}`)
			p.Close()
			if tank.isArmed() {
				t.Error("armed after the stop")
			}
		})
	}
}

// The sender's backlog is still on its way when another client's stop arrives, and goes on arriving after it.
func TestABacklogDoesNotArmTheTankAfterAnothersStop(t *testing.T) {
	pair := slices.Concat(
		mqtttest.Publication(cmdTopic, `{"cmd":"arm"}`, 0, false),
		mqtttest.Publication(cmdTopic, `{"cmd":"drive","speed_mps":0.2}`, 0, false))
	for name, url := range brokers {
		t.Run(name, func(t *testing.T) {
			tank, p := serve(t, url(t))
			user, replies := operator(t, p.Endpoint())
			sender, _ := mqtttest.LogIn(t, strings.TrimPrefix(p.Endpoint().URL, "mqtt://"), mqtttest.Login("sender"))
			sender.Send(pair)
			mqtttest.Eventually(t, "the sender to arm the tank", tank.isArmed)
			sender.Send(bytes.Repeat(pair, 400))
			user.Publish(cmdTopic, `{"id":"halt","cmd":"stop"}`)
			replies.Await(t, `{"id":"halt","ok":true}`)
			for range 10 {
				time.Sleep(20 * time.Millisecond)
				sender.Send(bytes.Repeat(pair, 100))
			}
			sender.Send(mqtttest.Publication(cmdTopic, `{"id":"last","cmd":"arm"}`, 0, false))
			last := string(replies.Await(t, `{"id":"last"`).Payload)
			if tank.isArmed() || !strings.Contains(last, "cancelled") {
				t.Errorf("armed: %v, and the last reply is %s", tank.isArmed(), last)
			}
		})
	}
}

// Mosquitto drops what its queue has no room for, and that may be a stop.
func TestTheTankStopsWhenItFallsFarBehindAnotherBroker(t *testing.T) {
	m := mqtttest.StartMosquitto(t, "allow_anonymous true")
	tank, _ := serve(t, mqtttest.SlowProxy(t, m.Address, 100*time.Millisecond))
	user, replies := operator(t, mqtt.Endpoint{URL: "mqtt://" + m.Address})
	events := user.Subscribe("tankd/red/event")
	sender, _ := mqtttest.LogIn(t, m.Address, mqtttest.Login("sender"))
	drive := mqtttest.Publication(cmdTopic, `{"cmd":"drive","speed_mps":0.2}`, 0, false)

	user.Publish(cmdTopic, `{"id":"first","cmd":"arm"}`)
	replies.Await(t, `{"id":"first","ok":true}`)
	sender.Send(bytes.Repeat(drive, mqtt.MaxLag/2))
	sender.Send(mqtttest.Publication(cmdTopic, `{"id":"last"}`, 0, false))
	replies.Await(t, `{"id":"last"`)
	if !tank.isArmed() {
		t.Fatal("a short flood stopped the tank")
	}
	sender.Send(bytes.Repeat(drive, 5*mqtt.MaxLag))
	events.Await(t, "a stop could be lost")
	if tank.isArmed() {
		t.Error("it is still armed")
	}
}

func TestAClockThatRunsBehindIsReported(t *testing.T) {
	_, p := serve(t, "embedded")
	user, replies := operator(t, p.Endpoint())
	events := user.Subscribe("tankd/red/event")
	sendersClock := time.Now().Add(72*time.Hour + 35*time.Minute)
	user.Publish(cmdTopic, fmt.Sprintf(`{"cmd":"arm","expires_unix_s":%d}`, sendersClock.Unix()))
	replies.Await(t, `"ok":true,"warning":"expires_unix_s is 72h3`)
	events.Await(t, "the tank's clock may be behind")
}

func TestARetainedCommandIsRefusedAndCommandsOutliveARestart(t *testing.T) {
	m := mqtttest.StartMosquitto(t, "allow_anonymous true")
	early := mqtttest.Connect(t, mqtt.Endpoint{URL: "mqtt://" + m.Address})
	early.Retain(cmdTopic, `{"id":"old","cmd":"arm"}`)
	replies := early.Subscribe(replyTopic)
	tank, p := serve(t, m.Address)
	replies.Await(t, `{"id":"old","ok":false,"error":"retained`)
	if tank.isArmed() {
		t.Fatal("armed by a retained command")
	}
	m.Kill()
	m.Start()
	user, replies := operator(t, p.Endpoint())
	user.Publish(cmdTopic, `{"id":"new","cmd":"arm"}`)
	replies.Await(t, `{"id":"new","ok":true}`)
	if !tank.isArmed() {
		t.Error("not armed")
	}
}
