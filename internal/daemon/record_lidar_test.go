package daemon_test

import (
	"strings"
	"testing"
	"time"

	"tankd/hal"
	"tankd/internal/daemon"
	"tankd/internal/game/driven"
	"tankd/internal/game/series"
	"tankd/internal/remote/command"
	"tankd/internal/testkit/dashboardtest"
	"tankd/internal/watch/recording"
	"tankd/sim"
)

func TestAHuntOnTheRealClockVerifies(t *testing.T) {
	_, text := verified(t, func(t *testing.T, sink recording.Sink) {
		hardware, r := surveyed(t)
		hardware.Do(func(tank *sim.Tank) {
			tank.Add(sim.Thing{Pose: hal.Pose{X: 2.3, Y: 1.5}, Length: 0.2, Width: 0.2})
		})
		w := recordedOn(t, sink, r, false)
		time.Sleep(time.Second)
		_, err := w.start(driven.Game{Entries: []series.Entry{entry(t, "ramfire")}, Hunting: true, Ticks: 80})()
		must(t, err)
	})
	for _, want := range []string{`"target":"object 1"`, `"other":"object 1"`, `"points_mm":`} {
		if !strings.Contains(text, want) {
			t.Errorf("the recording has no %s", want)
		}
	}
}

func TestThePageOffersObjectsAndShowsTheLidar(t *testing.T) {
	t.Parallel()
	browser := dashboardtest.StartBrowser(t)
	w := open(t, simulated(t, anyPort, "lidar.model=ld19", "floor.boxes=2"), daemon.Options{
		Bots: []string{"tracker"}, Cast: func(command.Start) (driven.Game, error) { return driven.Game{}, nil },
	})
	tab := browser.Open(t, w.pageURL(), dashboardtest.Phone)
	tab.Shows("#lidar", "position found")
	tab.Shows("#opponents", driven.AgainstObjects)
	tab.Photograph("lidar-phone")
}
