package daemon_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tankd/control"
	"tankd/internal/daemon"
	"tankd/internal/game/driven"
	"tankd/internal/remote/command"
	"tankd/internal/remote/mqtt"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/rig"
	"tankd/internal/testkit/dashboardtest"
	"tankd/internal/testkit/fakepi"
	"tankd/internal/testkit/mqtttest"
)

const cmdTopic = "tankd/tank/cmd"

func reportSpread(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	for name, share := range map[string]float64{"median-ms": 0.5, "p99-ms": 0.99, "worst-ms": 1} {
		b.ReportMetric(times[int(share*float64(len(times)-1))].Seconds()*1000, name)
	}
	b.ReportMetric(0, "ns/op")
}

// servingModels is tankd serve --hal pi on the tb6612 preset's chip models, in real time.
func servingModels(b *testing.B, watch func(*loop.Step), sets ...string) *workbench {
	hardware := fakepi.New(b, "tb6612", fakepi.Options{Sets: append(sets, anyPort, "mqtt.listen=127.0.0.1:0")})
	r, err := rig.Real(hardware.Config, hardware.Host())
	must(b, err)
	r.Watch(watch)
	w := open(b, r, daemon.Options{Cast: func(command.Start) (driven.Game, error) {
		game := duel(b, builtIn(b, "surfer"), "bubonic")
		game.Rounds = 1000
		return game, nil
	}})
	w.hardware = hardware
	return w
}

// outOfStep keeps a benchmark from falling in step with the loop or the frames.
func outOfStep() { time.Sleep(50*time.Millisecond + rand.N(100*time.Millisecond)) }

// BenchmarkStateToPage is the time from the control step in which the tank disarms until Chromium has drawn that.
func BenchmarkStateToPage(b *testing.B) {
	browser := dashboardtest.StartBrowser(b)
	var stoppedAt atomic.Int64
	w := servingModels(b, func(s *loop.Step) {
		if s.Orders.Stop == control.StopCommand {
			stoppedAt.Store(time.Now().UnixMilli())
		}
	})
	tab := browser.Open(b, w.pageURL(), dashboardtest.Desktop)
	var times []time.Duration
	for b.Loop() {
		w.expect(arm, "")
		tab.Shows("#status.armed", "armed")
		// The page changes its text while it draws, and a timer set then fires after the browser's rendering.
		dashboardtest.Eval[bool](tab, `window.drawn = new Promise((done) => new MutationObserver((_, observer) => {
			observer.disconnect();
			setTimeout(() => done(Date.now()));
		}).observe($("#status"), {childList: true})); true`)
		outOfStep()
		w.expect(stop, "")
		times = append(times, time.Duration(dashboardtest.Eval[int64](tab, "drawn")-stoppedAt.Load())*time.Millisecond)
	}
	reportSpread(b, times)
}

// BenchmarkStopToZeroPower is the time from publishing a stop until the modelled motor driver gives no power.
func BenchmarkStopToZeroPower(b *testing.B) {
	for name, url := range map[string]func(*testing.B) string{
		"embedded":  func(*testing.B) string { return "embedded" },
		"mosquitto": func(b *testing.B) string { return mqtttest.StartMosquitto(b, "allow_anonymous true").Address },
	} {
		b.Run(name, func(b *testing.B) {
			w := servingModels(b, func(*loop.Step) {}, "mqtt.url="+url(b))
			client := mqtttest.Connect(b, w.Broker())
			client.Subscribe("tankd/tank/status").Await(b, `"online":true`)
			var times []time.Duration
			for b.Loop() {
				w.expect(`{"cmd":"pose","x_m":2,"y_m":2,"heading_rad":0}`, "")
				w.expect(arm, "")
				w.expect(drive, "")
				outOfStep()
				if !w.powered() {
					b.Fatalf("it is not driving:\n%s", w.screen)
				}
				published := time.Now()
				client.Publish(cmdTopic, stop)
				for w.powered() {
					time.Sleep(100 * time.Microsecond)
				}
				times = append(times, time.Since(published))
			}
			reportSpread(b, times)
		})
	}
}

// BenchmarkCrowd is the control loop's lateness and the process's peak memory during a game, while [TestCrowd] loads
// it from another process. An iteration is a second. Run it alone, as the peak is that of the whole process.
func BenchmarkCrowd(b *testing.B) {
	var late []time.Duration
	var counting atomic.Bool
	w := servingModels(b, func(s *loop.Step) {
		if counting.Load() {
			late = append(late, s.Late)
		}
	})
	w.expect(arm, "")
	w.expect(start, "")
	crowd := exec.Command(os.Args[0], "-test.run=^TestCrowd$", "-test.v")
	crowd.Env = append(os.Environ(), "CROWD_PAGE="+w.pageURL(), "CROWD_BROKER="+w.Broker().URL)
	var said screen
	crowd.Stdout = &said
	leave, err := crowd.StdinPipe()
	must(b, err)
	defer leave.Close()
	must(b, crowd.Start())
	mqtttest.Eventually(b, "the crowd", func() bool { return said.shows("all here") })

	counting.Store(true)
	for b.Loop() {
		time.Sleep(time.Second)
	}
	counting.Store(false)
	playing := w.Rig.Armed()
	must(b, leave.Close())
	if err := crowd.Wait(); err != nil || !playing {
		b.Fatalf("the crowd or the game ended early: %v\n%s\n%s", err, &said, w.screen)
	}
	must(b, w.Rig.End())
	reportSpread(b, late)
	status, err := os.ReadFile("/proc/self/status")
	must(b, err)
	b.ReportMetric(numberAfter(b, string(status), "VmHWM:")*1024/1e6, "peak-MB")
	b.ReportMetric(numberAfter(b, said.String(), "a second:"), "commands/s")
}

func numberAfter(tb testing.TB, text, label string) (number float64) {
	tb.Helper()
	_, rest, _ := strings.Cut(text, label)
	_, err := fmt.Sscan(rest, &number)
	must(tb, err)
	return number
}

// TestCrowd is 30 viewers, of whom one is always stalled, and 5,000 commands a second over MQTT, until its input ends.
func TestCrowd(t *testing.T) {
	page := os.Getenv("CROWD_PAGE")
	if page == "" {
		t.Skip("only BenchmarkCrowd runs it")
	}
	const viewers, perSecond = 30, 5000
	dropped := make(chan error, viewers)
	for range viewers - 1 {
		viewer := dashboardtest.Watch(t, page)
		go func() { dropped <- viewer.Drain() }()
	}
	client := mqtttest.Connect(t, mqtt.Endpoint{URL: os.Getenv("CROWD_BROKER")})
	ended := make(chan struct{})
	go func() {
		_, _ = os.Stdin.Read(make([]byte, 1))
		close(ended)
	}()
	t.Log("all here")
	began, sent := time.Now(), 0
	for stalledAt := (time.Time{}); ; {
		// The page drops a stalled viewer after ten seconds.
		if time.Since(stalledAt) > 10*time.Second {
			stalledAt = time.Now()
			dashboardtest.Watch(t, page)
		}
		for due := int(time.Since(began).Seconds() * perSecond); sent < due; sent++ {
			client.Publish(cmdTopic, fmt.Sprintf(`{"id":%d,"cmd":"drive","speed_mps":0.1}`, sent))
		}
		select {
		case err := <-dropped:
			t.Fatalf("a viewer was dropped: %v", err)
		case <-ended:
			t.Logf("commands a second: %.0f", float64(sent)/time.Since(began).Seconds())
			return
		case <-time.After(time.Millisecond):
		}
	}
}
