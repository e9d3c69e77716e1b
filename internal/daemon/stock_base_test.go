package daemon_test

import (
	"testing"
	"testing/synctest"
	"time"

	"tankd/internal/testkit/fakepi"
	"tankd/internal/testkit/fakepi/board"
	"tankd/internal/testkit/need"
)

// The stock base's slow IMU, coarse speeds and vibration must not pass for faults.
func TestAStockBasePlaysForTenMinutesWithoutAFalseStop(t *testing.T) {
	t.Parallel()
	need.Long(t)
	for _, name := range []string{"randommovement", "bubonic", "spinbot"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				base := fakepi.Variant{Preset: "waveshare-ugv", Board: board.Options{CoarseEncoders: true}}
				w := onModels(t, base, "safety.time_limit=1h")
				game := duel(t, builtIn(t, name), "randommovement")
				game.Rounds, game.Ticks = 100, int(10*time.Minute/w.Scale.Tick)
				defer w.attend()()
				outcome, err := w.start(game)()
				if dropped := w.Rig.Latest().State.Dropped; err != nil || outcome.Ticks != int64(game.Ticks) {
					t.Errorf("%v after %d ticks and %d dropped samples:\n%s", err, outcome.Ticks, dropped, w.screen)
				}
			})
		})
	}
}
