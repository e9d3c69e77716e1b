package daemon

import (
	"fmt"
	"time"

	"tankd/control"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/wiring"
	"tankd/internal/watch/telemetry"
)

// PowerOff ends the driving for good, and returns once the motors are known to have no power, or the retry is given
// up. Telemetry goes on meanwhile. Call Close after it.
func (d *Daemon) PowerOff(retry wiring.Retry) error {
	if d.life.Err() != nil {
		d.Rig.Stop(control.Signal)
	}
	return d.Rig.PowerOff(retry)
}

// awaitNoPower holds back the news of a stop until it is true, and reports whether it became so before the daemon
// closed. It runs in the reporter's goroutine, so it keeps the state coming.
func (d *Daemon) awaitNoPower(stop *loop.Step) bool {
	ticker := time.NewTicker(control.Period / 2)
	defer ticker.Stop()
	began, reported, warned := time.Now(), time.Time{}, false
	// Only a tank whose orders get through can be armed again.
	for d.Rig.MayHavePower() && !d.Rig.Armed() {
		if !warned && time.Since(began) >= wiring.UsualStop {
			warned = true
			d.warnOfPower(stop)
		}
		if time.Since(reported) >= reportEvery {
			reported = time.Now()
			d.reportState()
		}
		select {
		case <-ticker.C:
		case <-d.reporter.quit:
			return !d.Rig.MayHavePower()
		}
	}
	return true
}

func (d *Daemon) warnOfPower(stop *loop.Step) {
	text := fmt.Sprintf("the motors may still have power, because the stop has not reached them: "+
		"tankd keeps trying, so stand clear or cut the battery. The tank was disarmed because %v", stop.Why())
	d.send(telemetry.Event{Time: d.now(), What: telemetry.Fault{Code: string(control.OutputFailed), Cause: text}})
	d.Console.Sayf("Warning: %s.", text)
}
