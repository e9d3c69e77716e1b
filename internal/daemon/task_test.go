package daemon_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"tankd/control"
)

func TestAStopBeforeTheRunBeginsKeepsItFromBeginning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := onModels(t, tb6612)
		w.Rig.Stop(control.StopCommand)
		time.Sleep(time.Second)
		if err := w.Do("move", w.Arm); !errors.Is(err, control.StopCommand) || w.Rig.Armed() {
			t.Errorf("got %v", err)
		}
	})
}
