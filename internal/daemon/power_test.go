package daemon_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"tankd/control"
	"tankd/internal/tank/wiring"
	"tankd/internal/testkit/fakepi"
	"tankd/internal/testkit/fakepi/board"
)

const powerWarning = "the motors may still have power"

// cruising is a tank two seconds into a long drive.
func cruising(t *testing.T, preset string, sets ...string) *workbench {
	t.Helper()
	w := onModels(t, fakepi.Variant{Preset: preset}, sets...)
	must(t, w.Arm(t.Context()))
	w.Rig.Follow(w.Rig.Model.Move(w.Scale.OnFloor(w.Scale.Mark), 1, 0.15))
	time.Sleep(2 * time.Second)
	if !w.powered() {
		t.Fatalf("it is not driving:\n%s", w.screen)
	}
	return w
}

// These keep a stop from an output until they are mended.
var unreachableOutputs = map[string]struct {
	preset string
	sets   []string
	fault  board.Fault
}{
	"HAT, dead bus":    {"adafruit-motor-hat", nil, board.DeadBus},
	"HAT, stuck bus":   {"waveshare-motor-hat", nil, board.StuckBus},
	"HAT alone":        {"adafruit-motor-hat", nil, board.DeadHAT},
	"turret, dead bus": {"tb6612", []string{"turret.enabled=true"}, board.DeadBus},
	"bridge's pins":    {"tb6612", nil, board.FailingPins},
}

func TestStoppedIsSaidOnlyOnceTheStopGetsThrough(t *testing.T) {
	for name, c := range unreachableOutputs {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := cruising(t, c.preset, c.sets...)
				w.hardware.Inject(c.fault)
				w.Rig.Stop(control.StopCommand) // before the fault can have shown
				time.Sleep(10 * time.Second)
				if w.screen.shows("Stopped") || !w.screen.shows(powerWarning) {
					t.Errorf("while the stop cannot get through:\n%s", w.screen)
				}
				w.hardware.Mend(c.fault)
				time.Sleep(1100 * time.Millisecond)
				if w.powered() || !w.screen.shows("Stopped: it was told to stop") {
					t.Errorf("powered %v, after:\n%s", w.powered(), w.screen)
				}
			})
		})
	}
}

func TestABaseThatIsCutOffIsNotCalledStoppedBeforeItStopsItself(t *testing.T) {
	for _, faults := range [][]board.Fault{{board.Unplugged}, {board.SilentBase, board.DeafBase}} {
		synctest.Test(t, func(t *testing.T) {
			w := cruising(t, "waveshare-ugv")
			for _, fault := range faults {
				w.hardware.Inject(fault)
			}
			time.Sleep(10 * time.Millisecond)
			w.Rig.Stop(control.StopCommand)
			time.Sleep(230 * time.Millisecond)
			if !w.powered() || w.screen.shows("Stopped") {
				t.Errorf("before the heartbeat: powered %v, after:\n%s", w.powered(), w.screen)
			}
			time.Sleep(400 * time.Millisecond)
			if w.screen.shows("Stopped") {
				t.Errorf("while the base's speed loop may be braking:\n%s", w.screen)
			}
			time.Sleep(400 * time.Millisecond)
			if !w.screen.shows("Stopped") {
				t.Errorf("after the heartbeat:\n%s", w.screen)
			}
		})
	}
}

func TestPowerOffKeepsTryingUntilItGetsThroughOrIsGivenUp(t *testing.T) {
	for name, c := range unreachableOutputs {
		for ending, want := range map[string]error{"mended": nil, "given up": wiring.ErrMayHavePower} {
			t.Run(name+"/"+ending, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					w := cruising(t, c.preset, c.sets...)
					w.hardware.Inject(c.fault)
					giveUp, began, failures := make(chan struct{}), time.Now(), 0
					time.AfterFunc(time.Minute, func() {
						if want == nil {
							w.hardware.Mend(c.fault)
						} else {
							close(giveUp)
						}
					})
					err := w.PowerOff(wiring.Retry{GiveUp: giveUp, Failing: func(error) { failures++ }})
					if !errors.Is(err, want) || time.Since(began) < time.Minute || failures == 0 {
						t.Errorf("%v after %v and %d failures", err, time.Since(began), failures)
					}
					time.Sleep(20 * time.Millisecond)
					if w.screen.shows("Stopped") != (want == nil) || (want == nil && w.powered()) {
						t.Errorf("powered %v, after:\n%s", w.powered(), w.screen)
					}
				})
			})
		}
	}
}

func TestASoundTankStopsWithoutAWarning(t *testing.T) {
	onEveryPreset(t, func(t *testing.T, v fakepi.Variant) {
		w := cruising(t, v.Preset)
		must(t, w.PowerOff(wiring.Retry{Failing: func(reason error) { t.Errorf("a try failed: %v", reason) }}))
		time.Sleep(time.Second)
		if w.powered() || w.screen.shows(powerWarning) || !w.screen.shows("Stopped: it has finished") {
			t.Errorf("powered %v, after:\n%s", w.powered(), w.screen)
		}
	})
}

func TestABusThatDiesAfterTheStopHoldsNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := cruising(t, "adafruit-motor-hat")
		w.Rig.Stop(control.StopCommand)
		time.Sleep(time.Second)
		w.hardware.Inject(board.DeadBus)
		time.Sleep(time.Second)
		must(t, w.PowerOff(wiring.Retry{Failing: func(reason error) { t.Fatalf("a try failed: %v", reason) }}))
	})
}
