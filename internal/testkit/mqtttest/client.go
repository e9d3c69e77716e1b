// Package mqtttest gives tests the other ends of an MQTT link: a plain client, a real Mosquitto, and a deaf peer.
package mqtttest

import (
	"crypto/rand"
	"strings"
	"testing"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"

	"tankd/internal/remote/mqtt"
)

// Timeout is how long a test waits for something that should take milliseconds.
const Timeout = 20 * time.Second

// Client is a user's own MQTT client. It shares no code with the link under test.
type Client struct {
	tb     testing.TB
	client paho.Client
}

// Connect returns a client of an unencrypted broker, which lasts until the test ends.
func Connect(tb testing.TB, e mqtt.Endpoint) *Client {
	tb.Helper()
	options := paho.NewClientOptions().AddBroker(e.URL).SetClientID(rand.Text()).SetAutoReconnect(false).
		SetUsername(e.Username).SetPassword(string(e.Password))
	c := &Client{tb, paho.NewClient(options)}
	c.await(c.client.Connect())
	tb.Cleanup(func() { c.client.Disconnect(100) })
	return c
}

func (c *Client) await(token paho.Token) {
	c.tb.Helper()
	if !token.WaitTimeout(Timeout) || token.Error() != nil {
		c.tb.Fatalf("the test's MQTT client failed or timed out: %v", token.Error())
	}
}

// Publish returns once the message is written.
func (c *Client) Publish(topic, payload string) {
	c.tb.Helper()
	c.await(c.client.Publish(topic, 0, false, payload))
}

// Retain returns once the broker has the message.
func (c *Client) Retain(topic, payload string) {
	c.tb.Helper()
	c.await(c.client.Publish(topic, 1, true, payload))
}

// Subscribe returns the messages that match the filter from now on.
func (c *Client) Subscribe(filter string) Inbox {
	c.tb.Helper()
	inbox := NewInbox()
	c.await(c.client.Subscribe(filter, 0, func(_ paho.Client, m paho.Message) {
		inbox.Put(mqtt.Message{Topic: m.Topic(), Payload: m.Payload(), Retained: m.Retained()})
	}))
	return inbox
}

// Inbox holds messages until a test looks at them.
type Inbox chan mqtt.Message

// NewInbox returns an inbox with room for more than any test sends.
func NewInbox() Inbox { return make(Inbox, 1<<16) }

// Put adds a message.
func (in Inbox) Put(m mqtt.Message) { in <- m }

// Next waits for a message.
func (in Inbox) Next(tb testing.TB) mqtt.Message {
	tb.Helper()
	return in.Await(tb, "")
}

// Await skips messages until one's payload contains the text.
func (in Inbox) Await(tb testing.TB, text string) mqtt.Message {
	tb.Helper()
	timeout := time.After(Timeout)
	for {
		select {
		case m := <-in:
			if strings.Contains(string(m.Payload), text) {
				return m
			}
		case <-timeout:
			tb.Fatalf("no message came with %q in it", text)
		}
	}
}

// Eventually waits for a condition that depends on a real socket.
func Eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for start := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > Timeout {
			tb.Fatalf("still waiting for %s", what)
		}
	}
}
