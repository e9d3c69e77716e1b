package monitor

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tankd/arena"
	"tankd/internal/config"
	"tankd/internal/console"
	"tankd/internal/field"
	"tankd/internal/remote/command"
	"tankd/internal/tank/loop"
	"tankd/internal/watch/dashboard"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// These settings turn on what [options] leaves off.
const withMQTT, withPage = "mqtt.url=embedded", "http.listen=127.0.0.1:0"

// terminal keeps what a console writes.
type terminal struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *terminal) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

func options(t *testing.T, settings ...string) (Options, *terminal) {
	t.Helper()
	defaults := []string{"id=red", "mqtt.url=off", "mqtt.listen=127.0.0.1:0", "http.listen=off"}
	c, err := config.Default().With(append(defaults, settings...)...)
	if err != nil {
		t.Fatal(err)
	}
	out := new(terminal)
	return Options{Config: c, Version: "1.2.3", Console: console.New(out)}, out
}

// open returns a function that closes the monitor before the test ends.
func open(t *testing.T, m *Monitor) (closeNow func()) {
	t.Helper()
	closeNow = sync.OnceFunc(m.Close)
	t.Cleanup(closeNow)
	if err := m.Open(); err != nil {
		t.Fatal(err)
	}
	return closeNow
}

// testScale has a unit of 5 mm, and the field's corner at the floor's.
func testScale() *field.Scale {
	return &field.Scale{Field: arena.Field{Width: 800, Height: 600}, Unit: 0.005, Tick: 200 * time.Millisecond}
}

// fakeMachine is a tank whose steps and power a test sets.
type fakeMachine struct {
	latest  atomic.Pointer[loop.Step]
	powered atomic.Bool
}

func (f *fakeMachine) Latest() loop.Step  { return *f.latest.Load() }
func (f *fakeMachine) Armed() bool        { return f.Latest().State.Armed }
func (f *fakeMachine) MayHavePower() bool { return f.powered.Load() }

func (f *fakeMachine) step(m *Monitor, step loop.Step) {
	f.latest.Store(&step)
	m.Step(&step)
}

func realTank(t *testing.T) (TankSource, *fakeMachine) {
	machine := new(fakeMachine)
	machine.latest.Store(new(loop.Step))
	commands := command.NewDispatcher(command.StopOnly(func() {}))
	t.Cleanup(commands.Close)
	return TankSource{
		Machine: machine, Kind: "pi", RealClock: true, Scale: testScale(), Commands: commands,
		Task: func() string { return "run" }, Request: func() string { return "stand clear" },
	}, machine
}

func eventsOf(frame dashboard.Frame) string {
	var text strings.Builder
	for _, event := range frame.Events {
		text.Write(event)
	}
	return text.String()
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func wantCount(t *testing.T, text, part string, want int) {
	t.Helper()
	if got := strings.Count(text, part); got != want {
		t.Errorf("%q comes %d times, want %d, in:\n%s", part, got, want, text)
	}
}
