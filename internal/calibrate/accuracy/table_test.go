package accuracy_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"tankd/internal/calibrate/accuracy"
	"tankd/internal/testkit/need"
)

// The full table is "tankd calibrate accuracy". With so few chassis, each figure here is the worst one.
func TestCalibratedTanksMeetTheirTargets(t *testing.T) {
	t.Run("by tape", func(t *testing.T) { meetsTargets(t, accuracy.Study{First: 1, Count: 3, Seed: 1}) })
	t.Run("by lidar", func(t *testing.T) {
		need.Long(t)
		meetsTargets(t, accuracy.Study{First: 1, Count: 3, Seed: 1, Lidar: true})
	})
}

// Chassis 89 rolls on after a spin, which looks like a slope.
// In a turn about one track, chassis 177 feels what looks like a jolt.
func TestAwkwardChassisAreNotRefused(t *testing.T) {
	need.Long(t)
	for _, chassis := range []uint64{89, 177} {
		table, err := accuracy.Study{First: chassis, Count: 1, Seed: 1}.Run(t.Context())
		if err != nil || len(table.Failures) > 0 {
			t.Errorf("%v: %v", err, table.Failures)
		}
	}
}

func meetsTargets(t *testing.T, study accuracy.Study) {
	table, err := study.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	if err := table.Print(&printed); err != nil {
		t.Fatal(err)
	}
	t.Log("\n" + printed.String())
	const degree = math.Pi / 180
	counted := accuracy.Errors{Ahead: 0.015, Turn: degree, Square: 0.04, Game: 0.05, Twin: 0.25}
	modelled := accuracy.Errors{Ahead: 0.06, Turn: degree, Square: 0.15, Game: 0.13, Twin: 0.25}
	for way, most := range map[int]accuracy.Errors{
		accuracy.Encoders: counted, accuracy.EncodersNoMonitor: counted,
		accuracy.GyroAlone: modelled, accuracy.GyroAloneNoMonitor: modelled,
	} {
		e := table.Errors[way]
		movesMet := e.Ahead <= most.Ahead && e.Turn <= most.Turn && e.Square <= most.Square
		met := movesMet && e.Game <= most.Game && e.Twin <= most.Twin
		if !met {
			t.Errorf("row %d is %+v, want at most %+v", way, e, most)
		}
	}
	ours := table.Errors[accuracy.Encoders].Square
	if table.Errors[accuracy.Timed].Square < 10*ours || table.Errors[accuracy.EncoderPID].Square < 3*ours {
		t.Error("the baselines are not beaten by 10 and 3 times")
	}
	if table.Longest > 3*time.Minute || table.Reach > 0.75 || len(table.Failures) > 0 {
		t.Error("a calibration took too long, left its square or failed")
	}
}
