package daemon_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/config"
	"tankd/internal/daemon"
	"tankd/internal/game/driven"
	"tankd/internal/remote/command"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/plane"
	"tankd/internal/tank/rig"
	"tankd/internal/testkit/mqtttest"
)

func simulated(tb testing.TB, sets ...string) *rig.Rig {
	tb.Helper()
	c, err := config.Default().With(append([]string{"mqtt.url=off"}, sets...)...)
	must(tb, err)
	return rig.Simulated(c, rig.Simulation{Seed: 1})
}

func serving(tb testing.TB, r *rig.Rig) *workbench {
	tb.Helper()
	return open(tb, r, daemon.Options{Cast: func(s command.Start) (driven.Game, error) {
		if s.Bot != circler.Name {
			return driven.Game{}, fmt.Errorf("no bot %s", s.Bot)
		}
		game := duel(tb, circler, "sittingduck")
		game.Ticks = 50
		return game, nil
	}})
}

// send carries out a command, and returns the refusal or "".
func (w *workbench) send(payload string) string {
	replies := make(chan command.Reply, 1)
	w.Commands().Submit(command.Message{Payload: []byte(payload)}, func(r command.Reply) { replies <- r })
	return (<-replies).Error
}

func (w *workbench) expect(payload, refusal string) {
	w.tb.Helper()
	if got := w.send(payload); (got == "") != (refusal == "") || !strings.Contains(got, refusal) {
		w.tb.Errorf("%s: answered %q, want %q", payload, got, refusal)
	}
}

const (
	arm   = `{"cmd":"arm"}`
	stop  = `{"cmd":"stop"}`
	start = `{"cmd":"start","bot":"circler"}`
	drive = `{"cmd":"drive","speed_mps":0.3,"turn_radps":0}`
)

func TestServeStartsDisarmedAndStaysStoppedUntilArmedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := serving(t, simulated(t))
		moving := func() bool {
			time.Sleep(2 * time.Second)
			return w.Rig.Latest().Outputs.Powered
		}
		for range 2 {
			w.expect(start, "disarmed")
			w.expect(drive, "disarmed")
			w.expect(arm, "")
			if moving() {
				t.Error("arming moved it")
			}
			w.expect(`{"cmd":"start","bot":"nobody"}`, "no bot nobody")
			w.expect(start, "")
			if !moving() {
				t.Error("starting did not")
			}
			w.expect(start, "busy")
			w.expect(drive, "busy")
			w.expect(`{"cmd":"pose","x_m":1,"y_m":1,"heading_rad":0}`, "busy")
			w.expect(stop, "")
			if moving() {
				t.Error("stopping did not stop it")
			}
		}
		w.expect(arm, "")
		w.expect(start, "")
		time.Sleep(time.Minute)
		if w.Rig.Latest().State.Stopped != control.Finished {
			t.Errorf("after a run: %+v", w.Rig.Latest().State)
		}
	})
}

func TestStopArmAndStartMayFollowAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := serving(t, simulated(t))
		for range 5 {
			w.expect(stop, "")
			w.expect(arm, "")
			w.expect(start, "")
			time.Sleep(time.Second)
			if !w.Rig.Latest().Outputs.Powered {
				t.Fatalf("it is not driving:\n%s", w.screen)
			}
		}
	})
}

func TestDrivingByHandIsADeadMansSwitch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := serving(t, simulated(t))
		w.expect(arm, "")
		time.Sleep(3 * time.Millisecond)
		w.expect(drive, "")
		time.Sleep(200 * time.Millisecond)
		if w.Rig.Latest().State.Speed < 0.1 {
			t.Errorf("it is not driving: %+v", w.Rig.Latest().State)
		}
		time.Sleep(100 * time.Millisecond)
		if s := w.Rig.Latest(); s.Outputs.Powered || !s.State.Armed {
			t.Errorf("after 300 ms: %+v", s)
		}
	})
}

func TestTheFieldsEdgeHoldsAgainstAHand(t *testing.T) {
	for _, turn := range []float64{0, 0.1, -0.3} {
		synctest.Test(t, func(t *testing.T) {
			w := serving(t, simulated(t))
			w.expect(arm, "")
			w.expect(`{"cmd":"pose","x_m":3.5,"y_m":3,"heading_rad":0.5}`, "")
			w.expect(`{"cmd":"pose","x_m":350,"y_m":300,"heading_rad":0}`, "off the field")
			refused := false
			for range 100 {
				refusal := w.send(fmt.Sprintf(`{"cmd":"drive","speed_mps":2,"turn_radps":%v}`, turn))
				refused = refused || strings.Contains(refusal, "edge")
				time.Sleep(100 * time.Millisecond)
				if outside := w.Scale.Outside(w.Rig.Latest().State.Pose); outside > 0.01 {
					t.Fatalf("turning at %v it left the field by %v", turn, outside)
				}
			}
			before := w.Rig.Latest().State.Pose
			w.expect(`{"cmd":"drive","speed_mps":-0.2,"turn_radps":0}`, "")
			time.Sleep(time.Second)
			after := w.Rig.Latest().State.Pose
			if !refused || math.Hypot(float64(after.X-before.X), float64(after.Y-before.Y)) < 0.02 {
				t.Errorf("turning at %v: refused %v, and backed from %+v to %+v", turn, refused, before, after)
			}
		})
	}
}

func TestASimulatedTankThatIsLostByHandStopsAndIsPutBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := serving(t, simulated(t, "floor.margin=31cm"))
		w.expect(arm, "")
		for sent := 0; w.Rig.Armed() && sent < 1000; sent++ {
			w.send(`{"cmd":"drive","speed_mps":0.2,"turn_radps":0.5}`)
			time.Sleep(100 * time.Millisecond)
		}
		if stopped := w.Rig.Latest().State.Stopped; stopped != control.Lost {
			t.Fatalf("it was stopped by %q", stopped)
		}
		time.Sleep(time.Second)
		w.expect(arm, "")
		var truly hal.Pose
		must(t, w.Rig.Between(t.Context(), func() { truly = w.Rig.World.Truth.Pose() }))
		mark, believed := plane.PositionOf(w.Scale.OnFloor(w.Scale.Mark)), w.Rig.Latest().State.Pose
		if plane.PositionOf(truly).DistanceTo(mark) > 0.01 || plane.PositionOf(believed).DistanceTo(mark) > 0.01 {
			t.Errorf("it is at %+v and believes %+v, and its mark is at %+v", truly, believed, mark)
		}
	})
}

func TestARunTakesOnlyStop(t *testing.T) {
	w := open(t, simulated(t), daemon.Options{})
	for _, payload := range []string{arm, start, drive} {
		w.expect(payload, "tankd serve")
	}
	w.expect(stop, "")
}

func TestCommandsAndReasonsTravelOverMQTT(t *testing.T) {
	t.Parallel()
	w := serving(t, simulated(t, "mqtt.url=embedded", "mqtt.listen=127.0.0.1:0"))
	client := mqtttest.Connect(t, w.Broker())
	replies := client.Subscribe("tankd/tank/reply")
	events := client.Subscribe("tankd/tank/event")
	states := client.Subscribe("tankd/tank/state")
	states.Await(t, `"armed":false`)
	client.Publish("tankd/tank/cmd", `{"id":"1","cmd":"arm"}`)
	replies.Await(t, `{"id":"1","ok":true}`)
	client.Publish("tankd/tank/cmd", `{"id":"2","cmd":"start","bot":"circler"}`)

	var state struct {
		Armed bool
		Mode  string
		Pose  struct {
			X float64 `json:"x_m"`
		}
	}
	must(t, json.Unmarshal(states.Await(t, `"tick":2`).Payload, &state))
	if !state.Armed || state.Mode != "run" || math.Abs(state.Pose.X-2.4) > 0.1 {
		t.Errorf("%+v", state)
	}
	must(t, w.Rig.Between(t.Context(), func() { w.Rig.World.Truth.Tip(2) }))
	events.Await(t, `"code":"tipped","cause":"the tank has tipped over`)
	states.Await(t, `"stop_reason":"the tank has tipped over`)
	client.Publish("tankd/tank/cmd", `{"id":"3","cmd":"arm"}`)
	replies.Await(t, `"ok":false,"error":"the tank cannot be armed: the tank has tipped over`)
}

func TestARunPublishesItsEventsAndADeafBrokerChangesNothing(t *testing.T) {
	play := func(sets ...string) (daemon.Outcome, mqtttest.Inbox) {
		w := open(t, simulated(t, sets...), daemon.Options{})
		var events mqtttest.Inbox
		if len(sets) > 1 {
			events = mqtttest.Connect(t, w.Broker()).Subscribe("tankd/tank/event")
		}
		outcome, err := w.start(duel(t, builtIn(t, "bubonic"), "sittingduck"))()
		must(t, err)
		return outcome, events
	}
	heard, events := play("mqtt.url=embedded", "mqtt.listen=127.0.0.1:0")
	var all strings.Builder
	for !strings.Contains(all.String(), `"winner":"bubonic"`) {
		all.Write(events.Next(t).Payload)
	}
	for _, kind := range []string{"scan", "shot", "hit"} {
		if !strings.Contains(all.String(), `"type":"`+kind+`"`) {
			t.Errorf("no %s among %s", kind, &all)
		}
	}
	if unheard, _ := play("mqtt.url=" + mqtttest.DeafBroker(t)); *unheard.Truth != *heard.Truth {
		t.Errorf("%+v, and %+v", *unheard.Truth, *heard.Truth)
	}
}

func TestAWedgedLoopStopsFeedingTheWatchdog(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("systemd is only on Linux")
	}
	address := "@" + filepath.Base(filepath.Dir(t.TempDir()))
	systemd, err := net.ListenPacket("unixgram", address)
	must(t, err)
	defer systemd.Close()
	t.Setenv("NOTIFY_SOCKET", address)
	t.Setenv("WATCHDOG_USEC", "1000000")

	synctest.Test(t, func(t *testing.T) {
		r := simulated(t)
		wedge := make(chan struct{})
		r.Watch(func(s *loop.Step) {
			if s.Readings.Now > time.Second {
				<-wedge
			}
		})
		w := serving(t, r)
		var served sync.WaitGroup
		served.Go(func() { _ = w.Serve() })
		time.Sleep(time.Minute)
		w.interrupt()
		served.Wait()
		close(wedge)
	})

	// All that was sent is in the socket by now, so the deadline only ends the reading.
	must(t, systemd.SetReadDeadline(time.Now().Add(200*time.Millisecond)))
	var heard []string
	for buffer := make([]byte, 64); ; {
		n, _, err := systemd.ReadFrom(buffer)
		if err != nil {
			break
		}
		heard = append(heard, string(buffer[:n]))
	}
	// Five a second while the loop ran, and one more for its last steps.
	if fed := len(heard) - 1; fed < 5 || fed > 6 || heard[0] != "READY=1" || heard[1] != "WATCHDOG=1" {
		t.Errorf("heard %q", heard)
	}
}
