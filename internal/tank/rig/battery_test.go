package rig_test

import (
	"testing"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/config"
	"tankd/internal/tank/rig"
)

func TestTheAttendantChangesTheBatteryOnlyWhenItHasRunDown(t *testing.T) {
	r := rig.Simulated(config.Default(), rig.Simulation{Seed: 1, OpenFloor: true})
	r.World.Truth.SetCharge(0.15)
	if err := r.Arm(t.Context()); err != nil {
		t.Fatal(err)
	}
	lowest := hal.Volts(100)
	for r.World.BatteryChanges() == 0 && r.Latest().Readings.Now < time.Hour {
		if err := r.PutDown(t.Context(), hal.Pose{}); err != nil {
			t.Fatal(err)
		}
		plan := control.Plan{OpenLoop: true, Left: 0.5, Right: 0.5, Lasts: time.Second, Last: true}
		step, err := r.Do(t.Context(), plan)
		if err != nil {
			t.Fatal(err)
		}
		lowest = min(lowest, step.State.Battery)
	}
	if r.World.BatteryChanges() != 1 || lowest > r.Setup.Cutoff+0.05 {
		t.Errorf("%d changes, and the battery fell to %.2f V", r.World.BatteryChanges(), lowest)
	}
}
