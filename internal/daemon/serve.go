package daemon

import (
	"time"

	systemd "github.com/coreos/go-systemd/v22/daemon"

	"tankd/internal/tank/loop"
)

// Serve takes commands until the daemon's context ends, or something keeps it from going on.
//
// Under systemd it feeds the watchdog, but only on the word of the control loop: if that is wedged, systemd kills the
// process and runs tankd stop.
func (d *Daemon) Serve() error {
	// Without systemd these calls do nothing, and if they fail it kills us, which is the safe side.
	limit, _ := systemd.SdWatchdogEnabled(false)
	_, _ = systemd.SdNotify(false, systemd.SdNotifyReady)
	d.Console.Sayf("Disarmed, and waiting for commands.")

	var feed <-chan time.Time
	if limit > 0 {
		ticker := time.NewTicker(limit / 5)
		defer ticker.Stop()
		feed = ticker.C
	}
	fedAt := d.Rig.Latest().Readings.Now
	for {
		select {
		case <-feed:
			if steppedAt := d.Rig.Latest().Readings.Now; steppedAt != fedAt {
				fedAt = steppedAt
				_, _ = systemd.SdNotify(false, systemd.SdNotifyWatchdog)
			}
		case <-d.life.Done():
			return nil
		case <-d.Rig.Ended():
			return loop.ErrEnded
		case err := <-d.failed:
			return err
		}
	}
}
