package fakepi_test

import (
	"math"
	"testing"
	"time"

	"tankd/hal/pi"
	"tankd/internal/tank/wiring"
	"tankd/internal/testkit/fakepi"
	"tankd/internal/testkit/fakepi/board"
)

// This runs on the real clock, so it waits for outcomes and sets no bound on how long they take.
func TestABaseWorksThroughARealTerminal(t *testing.T) {
	t.Parallel()
	for name, general := range map[string]bool{"ROS": false, "general": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := fakepi.New(t, "waveshare-ugv", fakepi.Options{Board: board.Options{GeneralFirmware: general}})
			device, err := r.Terminal()
			must(t, err)
			c, err := r.Config.With("base.port=" + device)
			must(t, err)
			opened, err := wiring.Open(pi.Local(), c)
			must(t, err)
			for r.Pose().X < 0.2 {
				drive(t, opened.Tank, 0.6, 0.6, 10*time.Millisecond)
			}
			travel, err := opened.Tank.Encoders.Travel()
			metres := float64(travel.Left) * math.Pi * float64(c.Tank.SprocketDiameter) / c.Encoders.CountsPerTurn
			if err != nil || math.Abs(metres-0.2) > 0.1 {
				t.Errorf("ran %.3f m; error %v", metres, err)
			}
			must(t, opened.Close())
			for left, _ := r.Duties(); left != 0; left, _ = r.Duties() {
				time.Sleep(time.Millisecond)
			}
			d, err := wiring.Describe(c)
			must(t, err)
			if held, err := pi.Stop(pi.Local(), d); err != nil || held != nil {
				t.Errorf("after Close, the port is held by %v; error %v", held, err)
			}
		})
	}
}
