package daemon_test

import (
	"syscall"
	"testing"
	"time"

	"tankd/internal/daemon"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/rig"
	"tankd/internal/testkit/fakepi"
)

func processorTime(tb testing.TB) time.Duration {
	tb.Helper()
	var usage syscall.Rusage
	must(tb, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkRealClock plays in real time on the tb6612 preset's chip models, with telemetry. An iteration is a tick.
// The processor's share includes the models and the embedded broker.
func BenchmarkRealClock(b *testing.B) {
	hardware := fakepi.New(b, "tb6612", fakepi.Options{Sets: []string{"mqtt.listen=127.0.0.1:0"}})
	r, err := rig.Real(hardware.Config, hardware.Host())
	must(b, err)
	var late []time.Duration
	r.Watch(func(s *loop.Step) { late = append(late, s.Late) })
	w := open(b, r, daemon.Options{})
	game := duel(b, circler, "sittingduck")
	game.Ticks = b.N
	wait := w.start(game)

	b.ResetTimer()
	used := processorTime(b)
	_, err = wait()
	b.StopTimer()
	used = processorTime(b) - used
	must(b, err)
	must(b, r.End())

	reportSpread(b, late)
	b.ReportMetric(100*float64(used)/float64(b.Elapsed()), "%core")
}
