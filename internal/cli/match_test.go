package cli

import (
	"encoding/json"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"time"

	"tankd/internal/remote/mqtt"
	"tankd/internal/testkit/mqtttest"
)

// matchBroker is a real Mosquitto, for real tankd processes to play through.
// How soon a tank stops is tested in simulated time.
type matchBroker struct {
	t       *testing.T
	broker  *mqtttest.Mosquitto
	address string
}

func newMatchBroker(t *testing.T) *matchBroker {
	t.Helper()
	t.Parallel()
	broker := mqtttest.StartMosquitto(t, "allow_anonymous true", "set_tcp_nodelay true")
	return &matchBroker{t, broker, broker.Address}
}

func (m *matchBroker) client() *mqtttest.Client {
	return mqtttest.Connect(m.t, mqtt.Endpoint{URL: "mqtt://" + m.broker.Address})
}

type tankdProcess struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr strings.Builder
}

func startTankd(t *testing.T, line string) *tankdProcess {
	t.Helper()
	verb, flags, _ := strings.Cut(line, " ")
	args := strings.Fields(verb + " --http off --json " + flags)
	a := &tankdProcess{Cmd: exec.CommandContext(t.Context(), "tankd", args...), t: t}
	a.Env = append(a.Environ(), "XDG_CONFIG_HOME="+t.TempDir())
	a.Stdout, a.Stderr = &a.stdout, &a.stderr
	if err := a.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Wait() })
	return a
}

func (m *matchBroker) start(line string) *tankdProcess {
	m.t.Helper()
	return startTankd(m.t, line+" --mqtt mqtt://"+m.address)
}

func (a *tankdProcess) exits(status int, saying string) (report matchReport) {
	a.t.Helper()
	overdue := time.AfterFunc(3*time.Minute, func() { _ = a.Process.Kill() })
	defer overdue.Stop()
	_ = a.Wait()
	if a.ProcessState.ExitCode() != status || !strings.Contains(a.stderr.String(), saying) {
		a.t.Fatalf("%v: %v, after:\n%s", a.Args, a.ProcessState, &a.stderr)
	}
	if err := json.Unmarshal([]byte(a.stdout.String()), &report); err != nil && status == exitDone {
		a.t.Fatalf("%v printed %q: %v", a.Args, &a.stdout, err)
	}
	return report
}

// awaitPower waits until a tank's telemetry shows it armed, and with or without power.
func awaitPower(t *testing.T, states mqtttest.Inbox, powered bool) {
	t.Helper()
	mqtttest.Eventually(t, "the tank's power to change", func() bool {
		state := string(states.Await(t, `"armed":true`).Payload)
		return strings.Contains(state, `"duty":{"left":0,"right":0}`) != powered
	})
}

func TestFourProcessesPlayTheBattleOfOne(t *testing.T) {
	t.Parallel()
	// With a long tick, no pause of a busy test machine counts as a lost host.
	const both = " --seed 5 --set field.tick=2s"
	for body, c := range map[string]struct{ length, alone string }{
		"ideal": {" --rounds 1", "battle ramfire tracker fire trackfire"},
		"tank": {" --ticks 40", "host --seats 0 --body sim --speed max " +
			"--against ramfire --against tracker --against fire --against trackfire"},
	} {
		t.Run(body, func(t *testing.T) {
			m := newMatchBroker(t)
			seats := []*tankdProcess{
				m.start("join trackfire --id d --body " + body + both),
				m.start("join tracker --id b --body " + body + both),
			}
			host := m.start("host --seats 4 --speed max" + c.length + both)
			seats = append(seats,
				m.start("join ramfire --id a --body "+body+both),
				m.start("join fire --id c --body "+body+both))
			got := host.exits(exitDone, "")
			want := startTankd(t, c.alone+" --mqtt off"+c.length+both).exits(exitDone, "")
			if !reflect.DeepEqual(got.results, want.results) {
				t.Errorf("over MQTT\n%+v\nand in one process\n%+v", got, want)
			}
			for _, seat := range seats {
				if told := seat.exits(exitDone, ""); told.Ticks != want.Ticks {
					t.Errorf("a seat was told %+v", told)
				}
			}
		})
	}
}

func TestSeatsWithNoIDGoByTheirBots(t *testing.T) {
	m := newMatchBroker(t)
	seats := []*tankdProcess{m.start("join walls"), m.start("join ramfire"), m.start("join ramfire --body ideal")}
	var names []string
	for _, s := range m.start("host --seats 3 --ticks 5").exits(exitDone, "").Seats {
		names = append(names, s.Seat)
	}
	if got := strings.Join(names, " "); got != "ramfire ramfire-2 walls" {
		t.Errorf("the seats are %s", got)
	}
	for _, seat := range seats {
		seat.exits(exitDone, "")
	}
}

func TestAMatchFinishesThroughASlowProxy(t *testing.T) {
	m := newMatchBroker(t)
	m.address = mqtttest.SlowProxy(t, m.address, 50*time.Millisecond)
	red, blue := m.start("join walls --id red"), m.start("join crazy --id blue")
	report := m.start("host --seats 2 --ticks 25").exits(exitDone, "")
	red.exits(exitDone, "")
	blue.exits(exitDone, "")
	if a, b := report.Seats[0], report.Seats[1]; 50*(a.Missed+b.Missed) >= a.Turns+b.Turns || a.MeanLatency < 100 {
		t.Errorf("%+v", report.Seats)
	}
}

func TestTheOthersPlayOnWhenASeatIsKilled(t *testing.T) {
	m := newMatchBroker(t)
	turns := m.client().Subscribe("tankd/match/main/to/blue")
	host := m.start("host --seats 2 --ticks 100")
	red, blue := m.start("join walls --id red"), m.start("join crazy --id blue")
	turns.Await(t, `"tick":5,`)
	_ = blue.Process.Kill()
	report := host.exits(exitDone, "blue is out of the round")
	red.exits(exitDone, "")
	if report.Results[0].Faults != 1 || report.Results[1].Faults != 0 || report.Truth.Contacts != 0 {
		t.Errorf("%+v", report)
	}
}

func TestTanksStopWhenTheHostIsKilledAndTakeANewOne(t *testing.T) {
	m := newMatchBroker(t)
	states := m.client().Subscribe("tankd/red/state")
	host, red := m.start("host --seats 1 --against walls --rounds 100"), m.start("join spinbot --id red")
	awaitPower(t, states, true)
	m.start("join walls --id red --body ideal").exits(exitUsage, "the name red is taken")
	_ = host.Process.Kill()
	m.client().Subscribe("tankd/red/event").Await(t, "the host is lost")
	state := m.client().Subscribe("tankd/red/state").Next(t)
	if !strings.Contains(string(state.Payload), `"duty":{"left":0,"right":0}`) {
		t.Errorf("%s", state.Payload)
	}
	m.start("host --seats 1 --against walls --ticks 5").exits(exitDone, "")
	red.exits(exitDone, "")
}

func TestTanksStopWhenTheBrokerIsKilled(t *testing.T) {
	m := newMatchBroker(t)
	states := m.client().Subscribe("tankd/red/state")
	host, red := m.start("host --seats 1 --against walls --rounds 100"), m.start("join spinbot --id red")
	awaitPower(t, states, true)
	m.broker.Kill()
	time.Sleep(3 * time.Second) // longer than either side waits for the other
	m.broker.Start()
	client := m.client()
	awaitPower(t, client.Subscribe("tankd/red/state"), false)
	client.Subscribe("tankd/match/main/host").Next(t)
	client.Subscribe("tankd/match/main/from/red").Next(t)
	client.Subscribe("tankd/host/status").Await(t, `"online":true`)
	client.Publish("tankd/host/cmd", `{"cmd":"stop"}`)
	host.exits(exitFailed, "red is out of the round")
	red.exits(exitFailed, "the host stopped the match")
}

func TestAStopSentToOneTankStopsEveryTank(t *testing.T) {
	m := newMatchBroker(t)
	client := m.client()
	states := client.Subscribe("tankd/blue/state")
	host, red, blue := m.start("host --rounds 100"), m.start("join walls --id red"), m.start("join spinbot --id blue")
	awaitPower(t, states, true)
	client.Publish("tankd/red/cmd", `{"cmd":"stop"}`)
	states.Await(t, `"armed":false,"stop_reason":"it was told to stop"`)
	red.exits(exitFailed, "it was told to stop")
	blue.exits(exitFailed, "red was told to stop")
	host.exits(exitFailed, "red was told to stop")
}

func TestASeatFindsTheBrokerThatTheHostEmbeds(t *testing.T) {
	t.Parallel()
	listener := mqtttest.Listen(t)
	settings := " --match Cup --set mqtt.username=tankd --set mqtt.password=swordfish " +
		"--set mqtt.listen=" + listener.Addr().String()
	_ = listener.Close()
	red := startTankd(t, "join walls"+settings)
	host := startTankd(t, "host --seats 1 --against crazy --ticks 10"+settings)
	host.exits(exitDone, "--match cup --set mqtt.username=tankd")
	red.exits(exitDone, "")
	if strings.Contains(host.stderr.String(), "swordfish") {
		t.Errorf("the host printed its password:\n%s", &host.stderr)
	}
}
