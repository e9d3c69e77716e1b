package cli

import (
	"testing"

	"tankd/internal/mqtt/mqtttest"
)

func TestARealTankWaitsToBeArmedAndLosesPowerWithTheHost(t *testing.T) {
	m, b := newMeeting(t), newBase(t)
	client := m.client()
	events := client.Subscribe("tankd/red/event")
	host, red := m.start("host --seats 1 --against walls"), b.tankd("join", "spinbot", "--id", "red", "--hal", "pi", "--http", "off", "--mqtt", "mqtt://"+m.address)
	if err := red.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = red.Wait() })
	if events.Await(t, "put the tank 2.40 m from the left wall and 1.90 m from the bottom wall"); b.powered() {
		t.Fatal("it has power before it is armed")
	}
	client.Publish("tankd/red/cmd", `{"cmd":"arm"}`)
	mqtttest.Eventually(t, "the motors have power", b.powered)
	_ = host.Process.Kill()
	if events.Await(t, "the host is lost"); b.powered() {
		t.Error("it has power with no host")
	}
}
