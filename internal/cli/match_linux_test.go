package cli

import (
	"testing"

	"tankd/internal/dashboard/dashboardtest"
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

func TestTheHostsPageSetsAMatchUpAndStopsIt(t *testing.T) {
	m, b, browser := newMeeting(t), newBase(t), dashboardtest.StartBrowser(t)
	listener := mqtttest.Listen(t)
	_ = listener.Close()
	client := m.client()
	announcements := client.Subscribe("tankd/match/main/host")
	host := m.start("host --seats 2 --against crazy --http " + listener.Addr().String())
	announcements.Next(t)
	page := browser.Open(t, "http://"+listener.Addr().String(), dashboardtest.Desktop)
	page.Shows("#request", "Waiting for 2 of 2 seats")
	page.Photograph("match-gathering")

	blue, red := m.start("join walls --id blue"), b.tankd("join", "spinbot", "--id", "red", "--hal", "pi", "--http", "off", "--mqtt", "mqtt://"+m.address)
	events := client.Subscribe("tankd/red/event")
	if err := red.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = red.Wait() })
	page.Shows("#request", "Put red 3.40 m from the left wall and 1.90 m from the bottom wall, facing the top, and arm it. Armed: blue.")
	page.Photograph("match-placing")
	events.Await(t, "put the tank")
	client.Publish("tankd/red/cmd", `{"cmd":"arm"}`)
	page.Shows("#request", "Stand clear: starting in")
	page.Photograph("match-countdown")
	client.Subscribe("tankd/match/main/to/blue").Await(t, `"velocity":8`)
	page.Photograph("match-playing")

	page.Press("#stop")
	host.exits(exitFailed, "told to stop")
	blue.exits(exitFailed, "the host stopped the match")
	if _ = red.Wait(); red.ProcessState.ExitCode() != exitFailed {
		t.Errorf("the real tank's seat ended with %v", red.ProcessState)
	}
	mqtttest.Eventually(t, "the motors have no power", func() bool { return !b.powered() })
	page.Photograph("match-stopped")
}
