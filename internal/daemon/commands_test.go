package daemon_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"tankd/control"
	"tankd/internal/remote/command"
	"tankd/internal/testkit/fakepi"
)

func armWithin(d time.Duration) string {
	return fmt.Sprintf(`{"cmd":"arm","expires_unix_s":%.3f}`, float64(time.Now().Add(d).UnixMilli())/1000)
}

// The first arming waits for two still seconds.
func TestAnArmThatExpiresWhileTheGyroSettlesArmsNothingAndEndsNoRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := onModels(t, fakepi.Variant{Preset: "tb6612"})
		asked := make(chan error, 1)
		go func() {
			asked <- w.Do("run", func(ctx context.Context) error { return w.AskToArm(ctx, "clear the floor") })
		}()
		synctest.Wait()
		w.expect(armWithin(505*time.Millisecond), "expired")
		time.Sleep(5 * time.Second)
		if w.screen.shows("Armed.") || len(asked) > 0 {
			t.Fatalf("it was armed, or has stopped asking:\n%s", w.screen)
		}
		w.expect(armWithin(time.Second), "")
		must(t, <-asked)
	})
}

// tankd stop goes straight to the loop.
func TestABacklogDoesNotUndoTankdStop(t *testing.T) {
	for name, stopAfter := range map[string]int{"while it is arming": 500, "once it is armed": 3000} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := serving(t, simulated(t))
				for i := range stopAfter + 3000 {
					if i == stopAfter {
						w.Rig.Stop(control.StopCommand)
					}
					if i >= stopAfter && w.Rig.Armed() {
						t.Fatalf("armed %d ms after the stop", i-stopAfter)
					}
					for _, payload := range []string{arm, drive} {
						w.Commands().Submit(command.Message{Payload: []byte(payload)}, func(command.Reply) {})
					}
					time.Sleep(time.Millisecond)
				}
				time.Sleep(time.Second)
				w.expect(arm, "")
			})
		})
	}
}
