package rig_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tankd/calibration"
	"tankd/hal"
	"tankd/internal/config"
	"tankd/internal/tank/calfile"
	"tankd/internal/tank/rig"
	"tankd/internal/testkit/fakepi"
	"tankd/sim"
)

func sampleCalibration(t *testing.T) calibration.Calibration {
	t.Helper()
	c, err := calfile.Load("../../../calibration/testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	return *c
}

func TestARealTankUsesItsFloorsCalibration(t *testing.T) {
	folder, c := t.TempDir(), sampleCalibration(t)
	for _, c.Floor = range []string{"default", "carpet", "pretend"} {
		c.Simulated = c.Floor == "pretend"
		if _, err := calfile.Save(filepath.Join(folder, c.Floor+".json"), c); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(folder, "torn.json"), []byte(`{"vers`), 0o644); err != nil {
		t.Fatal(err)
	}
	for set, want := range map[string]string{
		"calibration.enabled=true":                         `for the floor "default"`,
		"calibration.floor=Carpet":                         `for the floor "carpet"`,
		"calibration.file=" + folder + "/carpet.json":      `for the floor "carpet"`,
		"calibration.floor=carpte":                         "check the name",
		"calibration.floor=pretend":                        "of a simulated tank",
		"calibration.floor=torn":                           "torn.json:1",
		"calibration.enabled=false":                        "slow",
		"calibration.folder=" + filepath.Join(folder, "x"): "slow",
	} {
		synctest.Test(t, func(t *testing.T) {
			tank := fakepi.New(t, "tb6612", fakepi.Options{Sets: []string{"calibration.folder=" + folder, set}})
			got := "slow"
			r, err := rig.Real(tank.Config, tank.Host())
			if err != nil {
				got = err.Error()
			} else {
				defer r.Close()
				if r.SpeedLimit > 1 {
					got = r.CalibrationNote()
				}
			}
			if !strings.Contains(got, want) {
				t.Errorf("with %s: got %q, want %q", set, got, want)
			}
		})
	}
}

// The sample is of chassis 3, which is half as fast as the default one, and twice as wide in a turn.
func TestATwinMovesAsItsOriginal(t *testing.T) {
	c := sampleCalibration(t)
	simulation := rig.Simulation{Calibration: &c, Twin: true, OpenFloor: true, Seed: 1}
	twin := rig.Simulated(config.Default(), simulation).World.Truth
	original := sim.New(sim.Numbered(3), 1)
	for _, duties := range [][2]hal.Duty{{0.7, 0.7}, {0.4, 0.9}, {-0.6, 0.6}, {-0.5, -0.5}} {
		for _, tank := range []*sim.Tank{twin, original} {
			if err := tank.Devices().Tracks.Drive(duties[0], duties[1]); err != nil {
				t.Fatal(err)
			}
			tank.Advance(3 * time.Second)
		}
		a, b := twin.Pose(), original.Pose()
		if math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)) > 0.02 || math.Abs(float64(a.Heading-b.Heading)) > 0.05 {
			t.Errorf("after %v the twin is at %.3f, and its original at %.3f", duties, a, b)
		}
	}
}
