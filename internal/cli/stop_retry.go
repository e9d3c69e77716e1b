package cli

import (
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	systemd "github.com/coreos/go-systemd/v22/daemon"

	"tankd/internal/console"
	"tankd/internal/tank/wiring"
)

// stopExtension is how much longer systemd is asked to wait after each failed try. A try on a stuck bus takes seconds.
const stopExtension = 5 * time.Second

// retryStops returns how this process retries a stop: until its second signal from now. It says so once.
// Signals are counted until release is called.
func retryStops(say func(line string)) (retry wiring.Retry, release func()) {
	signals, giveUp := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, endingSignals...)
	var counting sync.WaitGroup
	counting.Go(func() { awaitSecondSignal(signals, giveUp) })

	var said sync.Once
	failing := func(reason error) {
		// Without systemd this does nothing.
		_, _ = systemd.SdNotify(false, fmt.Sprintf("EXTEND_TIMEOUT_USEC=%d", stopExtension.Microseconds()))
		said.Do(func() { say(stillTrying(reason)) })
	}
	return wiring.Retry{GiveUp: giveUp, Failing: failing}, func() {
		signal.Stop(signals)
		close(signals)
		counting.Wait()
	}
}

func awaitSecondSignal(signals <-chan os.Signal, giveUp chan<- struct{}) {
	<-signals
	for second := range signals {
		// A lost terminal sends two hang-ups, and leaves nobody to read the advice to cut the battery.
		if second != syscall.SIGHUP {
			close(giveUp)
			return
		}
	}
}

func stillTrying(reason error) string {
	detail := ""
	if reason != nil {
		detail = fmt.Sprintf(" (%v)", reason)
	}
	return "The motors may still have power" + detail +
		". tankd keeps trying to stop them, and ends only when it has, or at a second Ctrl-C or signal."
}

// sayLine does not wait for a blocked terminal, which would hold up the next attempt.
func (a *app) sayLine(line string) { console.New(a.stderr).Sayf("%s", line) }
