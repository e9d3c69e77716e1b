//go:build linux

package physics

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"testing"

	"tankd/control"
)

// coarse are the speeds of chassis 2, the worst that owners have logged.
const coarse = "--speed-step 0.19"

// calibratedOrNot runs a test both ways, and gives it a calibration's file or none.
func calibratedOrNot(t *testing.T, floor string, test func(t *testing.T, calibration string)) {
	t.Helper()
	t.Run(floor, func(t *testing.T) {
		t.Parallel()
		t.Run("uncalibrated", func(t *testing.T) { test(t, "") })
		t.Run("calibrated", func(t *testing.T) { test(t, calibration(t, floor)) })
	})
}

// Vibration leaves 0.8° of noise in the heading, and on the real clock a seed does not fix it. So about one calibrated
// run in six misses the limits, and a single run proves little either way.
func TestAMoveEndsWhereItShould(t *testing.T) {
	t.Parallel()
	for _, floor := range []string{"wood", "carpet", "tile"} {
		calibratedOrNot(t, floor, func(t *testing.T, calibration string) {
			within, withinAngle := 0.040, 3*degree
			if calibration != "" {
				within, withinAngle = 0.020, 1.5*degree
			}
			const wanted, mostRuns = 2, 5
			arrivals := 0
			for seed := 1; seed <= mostRuns && arrivals < wanted; seed++ {
				o := scenario{
					rover: fmt.Sprint(coarse, " --floor ", floor, " --seed ", seed),
					tankd: "move ahead 1m right 90deg ahead 50cm", calibration: calibration,
				}.play(t)
				off, askew := o.distanceTo(pose{X: 1, Y: -0.5}), math.Abs(o.Heading+90*degree)
				t.Logf("%.0f mm and %.1f° off", 1000*off, askew/degree)
				if o.status != 0 || off > 2*within || askew > 2*withinAngle {
					t.Fatal("want status 0, and no run out by twice the limits")
				}
				if off <= within && askew <= withinAngle {
					arrivals++
				}
			}
			if arrivals < wanted {
				t.Errorf("want %d runs within %.0f mm and %.1f°", wanted, 1000*within, withinAngle/degree)
			}
		})
	}
}

func TestAWallIsACollision(t *testing.T) {
	t.Parallel()
	for _, floor := range []string{"wood", "carpet"} {
		calibratedOrNot(t, floor, func(t *testing.T, calibration string) {
			o := scenario{
				rover: coarse + " --obstacle wall --floor " + floor, tankd: "move ahead 80cm", calibration: calibration,
			}.play(t)
			pushed := o.LastPowered - o.FirstContact
			stoppedInTime := o.FirstContact != 0 && pushed >= 0 && pushed <= 1.5
			if o.status != 1 || o.cause != control.Collision || !stoppedInTime {
				t.Error("want status 1 and a collision, within 1.5 s of contact")
			}
		})
	}
}

func TestWhatATankCanClimbIsNoCollision(t *testing.T) {
	t.Parallel()
	calibratedOrNot(t, "wood", func(t *testing.T, calibration string) {
		for _, obstacle := range []string{"threshold", "rug", "ramp"} {
			t.Run(obstacle, func(t *testing.T) {
				o := scenario{
					rover: coarse + " --obstacle " + obstacle, tankd: "move ahead 1.3m", calibration: calibration,
				}.play(t)
				if o.status != 0 || o.X < 1.2 {
					t.Error("want status 0, beyond the obstacle")
				}
			})
		}
	})
}

// Tracks that skid slide downhill, and no sensor sees it. The tank may stop as lost, but must not claim to know better.
func TestOnASlopeTheUncertaintyCoversTheError(t *testing.T) {
	t.Parallel()
	calibratedOrNot(t, "wood", func(t *testing.T, calibration string) {
		o := scenario{rover: coarse + " --slope 3", tankd: "run spinbot --ticks 200", calibration: calibration}.play(t)
		off, claimed := o.worstError()
		faulted := o.status != 0 && o.cause != control.Lost
		if faulted || off == 0 || off > 1.5*claimed {
			t.Error("want no fault, and an error within 1.5 times the claim")
		}
	})
}

func TestAFrozenIMUStopsTheTank(t *testing.T) {
	t.Parallel()
	var frozen truth
	o := scenario{rover: coarse, tankd: "move ahead 1.5m", meanwhile: func(r *rover) {
		r.await(func(now truth) bool { return now.X > 0.3 })
		frozen = r.ask("freeze")
	}}.play(t)
	ranOn := o.LastPowered - frozen.Time
	t.Logf("the power went after %.0f ms", 1000*ranOn)
	if o.status != 1 || o.cause != control.GyroStale || ranOn < 0 || ranOn > 0.4 {
		t.Error("want status 1 and a stale gyro, within 400 ms")
	}
}

func TestABotPlaysAWholeRound(t *testing.T) {
	t.Parallel()
	o := scenario{rover: coarse, tankd: "run bubonic --against ramfire --rounds 1 --json"}.play(t)
	var played struct {
		Rounds, Ticks int
		Results       []struct{ Firsts int }
	}
	if err := json.Unmarshal([]byte(o.result), &played); err != nil || len(played.Results) != 2 {
		t.Fatalf("%v, in %q", err, o.result)
	}
	t.Logf("%d ticks", played.Ticks)
	won := played.Results[0].Firsts+played.Results[1].Firsts == 1
	if o.status != 0 || played.Rounds != 1 || !won || o.FirstContact != 0 {
		t.Error("want status 0, and a round with a winner in which the tank touches no wall")
	}
}

var (
	chosenCommand = flag.String("tankd", "move ahead 30cm left 45deg", "the command for TestOneScenario")
	chosenRover   = flag.String("rover", "", "the options of rover.py for TestOneScenario, such as: --floor tile")
)

// TestOneScenario prints the figures of whatever the flags ask for. Without them it covers the rover's defaults.
func TestOneScenario(t *testing.T) {
	t.Parallel()
	o := scenario{rover: *chosenRover, tankd: *chosenCommand}.play(t)
	t.Log("\n" + o.result)
	if o.status != 0 {
		t.Error("want status 0")
	}
}
