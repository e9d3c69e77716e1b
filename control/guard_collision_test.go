package control_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/testkit/need"
	"tankd/sim"
)

var grips = map[string]float64{"tile": 0.25, "wood": 0.6, "carpet": 0.9}

// hitWall drives at a wall from some way off, and returns how long the tracks kept their power after the contact.
func (b *bench) hitWall(speed, gap hal.Metres) time.Duration {
	const room = 4
	b.tank.Enclose(room, room)
	x := room - gap - b.chassis.Length/2
	if speed < 0 {
		x = room - x
	}
	b.tank.Place(hal.Pose{X: x, Y: room / 2})
	b.Follow(steady(speed, 0))
	for b.tank.WallContacts() == 0 && b.State().Armed {
		b.step()
	}
	if !b.State().Armed {
		b.tb.Fatalf("stopped short of the wall, by %q", string(b.State().Stopped))
	}
	return b.untilStopped() + control.Period
}

func TestFaultsOfAHeadOnWall(t *testing.T) {
	for floor, grip := range grips {
		var worst time.Duration
		for seed := range uint64(30) {
			speed := [...]hal.Metres{0.1, 0.15, -0.15, 0.2, 0.3}[seed%5]
			b := armedBench(t, fitting{seed: seed})
			b.tank.Lay(sim.Ground{Grip: grip})
			worst = max(worst, b.hitWall(speed, 0.1+0.02*hal.Metres(seed)))
			if why := b.State().Stopped; why != control.Collision {
				t.Errorf("%s at %v m/s, seed %d: stopped by %q", floor, speed, seed, string(why))
			}
		}
		t.Logf("%s: at worst %v", floor, worst)
		if worst > 500*time.Millisecond {
			t.Error("want 500 ms")
		}
	}
}

func TestFaultsOfAHeadOnWallOnAnyChassis(t *testing.T) {
	var worst time.Duration
	for n := range uint64(100) {
		b := armedBench(t, fitting{chassis: n + 1, seed: n})
		took := b.hitWall(0.15, 0.48)
		worst = max(worst, took)
		// Motors that are too weak to spin the tracks stall.
		if why := b.State().Stopped; why != control.Collision && why != control.Stalled || took > 500*time.Millisecond {
			t.Errorf("chassis %d: stopped by %q after %v", n+1, string(why), took)
		}
	}
	t.Logf("at worst %v", worst)
}

// With no jolt to feel, the load alone has to show the wall.
func TestFaultsOfAWallThatGivesNoJolt(t *testing.T) {
	blind := fitting{change: func(s *control.Setup) { s.Accelerometer = false }}
	for name, c := range map[string]struct {
		fit   fitting
		speed hal.Metres
	}{"no accelerometer": {blind, 0.15}, "creeping": {fitting{}, 0.03}} {
		var worst time.Duration
		for seed := range uint64(20) {
			c.fit.seed = seed
			b := armedBench(t, c.fit)
			b.tank.Lay(sim.Ground{Grip: grips[[...]string{"wood", "carpet"}[seed%2]]})
			worst = max(worst, b.hitWall(c.speed, 0.2))
			// A creeping tank may stall before its tracks break loose.
			if why := b.State().Stopped; why != control.Collision && (why != control.Stalled || c.speed > 0.05) {
				t.Errorf("%s, seed %d: stopped by %q", name, seed, string(why))
			}
		}
		t.Logf("%s: at worst %v", name, worst)
		if worst > 1500*time.Millisecond {
			t.Error("want 1.5 s")
		}
	}
}

func TestFaultsOfArmingAgainAtTheWall(t *testing.T) {
	b := armedBench(t, fitting{})
	b.hitWall(0.15, 0.48)
	b.run(time.Second)
	b.arm()
	b.Follow(control.Plan{From: b.State().Pose, To: hal.Pose{X: 15}, Lasts: 100 * time.Second, Last: true})
	if took := b.untilStopped(); b.State().Stopped != control.Collision || took > 1500*time.Millisecond {
		t.Errorf("stopped by %q after %v", string(b.State().Stopped), took)
	}
}

func TestThresholdsRugsAndRampsAreNoWalls(t *testing.T) {
	for name, strip := range map[string]sim.Strip{
		"threshold": {From: 0.5, To: 0.55, Thickness: 0.01},
		"rug":       {From: 0.5, To: 1.1, Thickness: 0.008, Drag: 0.1},
		"ramp":      {From: 0.5, To: 1.1, Incline: 5 * degree},
	} {
		for n := range uint64(40) {
			b := armedBench(t, fitting{chassis: n, seed: n})
			b.tank.Lay(sim.Ground{Strips: []sim.Strip{strip}})
			speed := [...]hal.MetresPerSecond{0.15, 1, 0.08}[n%3]
			b.do(b.model.Move(b.do(b.model.Move(hal.Pose{}, 1.4, speed)), -1.4, speed))
			if why := b.State().Stopped; why != "" {
				t.Errorf("%s, chassis %d: stopped by %q at %+v", name, n, string(why), b.tank.Pose())
			}
		}
	}
}

// exact is the model that a perfect calibration would give, with the doubts of a real one.
func exact(b *bench) control.Model {
	c, model := b.chassis, b.model
	grip := hal.Metres(1 - c.Left.Slip)
	model.Left.PerCount = grip * math.Pi * c.Sprocket / hal.Metres(c.CountsPerTurn)
	model.Right.PerCount, model.GyroScale = model.Left.PerCount, c.GyroScale
	model.Doubt.Distance, model.Doubt.Turn = 0.003, 0.0005
	return model
}

func TestUncertaintyHoldsTheTruthOnASlope(t *testing.T) {
	need.Long(t)
	spinning := func(b *bench) []control.Plan { return []control.Plan{b.model.Turn(hal.Pose{}, 40, 1)} }
	corners := func(b *bench) []control.Plan { return corner(b.model) }
	for floor, grip := range grips {
		var worst float64
		for n := range uint64(24) {
			b := armedBench(t, fitting{chassis: n, seed: n})
			b.Remodel(exact(b))
			slope := hal.Radians(n%3+1) * degree
			b.tank.Lay(sim.Ground{Grip: grip, Slope: slope})
			for _, plan := range [...]func(*bench) []control.Plan{spinning, corners}[n%2](b) {
				for b.Follow(plan); b.State().Following; {
					b.step()
					state := b.State()
					worst = max(worst, apart(state.Pose, b.tank.Pose())/float64(state.Uncertainty))
				}
			}
		}
		t.Logf("%s: the error was at most %.2f of the uncertainty", floor, worst)
		if worst > 1.5 {
			t.Error("want 1.5")
		}
	}
}

func TestALevelFloorAddsLittleUncertainty(t *testing.T) {
	for seed := range uint64(10) {
		b := armedBench(t, fitting{seed: seed})
		b.Remodel(exact(b))
		b.do(b.model.Turn(hal.Pose{}, 40, 1))
		if claimed := b.State().Uncertainty; claimed > 0.07 {
			t.Errorf("seed %d: %v after six turns", seed, claimed)
		}
	}
}

func TestAKnownPivotIsAllowedFor(t *testing.T) {
	for _, pivot := range []hal.Metres{-0.03, 0.02} {
		t.Run(fmt.Sprint(pivot), func(t *testing.T) {
			b := armedBench(t, fitting{build: func(c *sim.Chassis) { c.CentreOfMass = pivot }})
			model := exact(b)
			model.Pivot = pivot
			b.Remodel(model)
			var goal hal.Pose
			for _, plan := range corner(model) {
				goal = b.do(plan)
			}
			if off := apart(b.tank.Pose(), goal); off > 0.015 {
				t.Errorf("%.0f mm off", 1000*off)
			}
		})
	}
}
