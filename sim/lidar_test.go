package sim_test

import (
	"math"
	"testing"
	"time"

	"tankd/hal"
	"tankd/sim"
)

func TestTheLidarHasTheRealOnesRateNoiseAndDropouts(t *testing.T) {
	tank := sim.New(sim.Numbered(0), 1)
	tank.Add(sim.Thing{Pose: hal.Pose{X: 2.5}, Length: 1, Width: 10})
	tank.FitLidar(hal.Pose{})
	var scans, beams, ahead, lost, squares float64
	var last hal.Scan
	for devices := tank.Devices(); devices.Clock.Now() < 10*time.Second; tank.Advance(10 * time.Millisecond) {
		scan, _ := devices.Lidar.Scan()
		if scan.At == last.At {
			continue
		}
		last, scans, beams = scan, scans+1, beams+float64(len(scan.Beams))
		for _, beam := range scan.Beams {
			if cos := math.Cos(float64(beam.Angle)); cos > 0.95 && beam.Range == 0 {
				lost++
			} else if cos > 0.95 {
				ahead, squares = ahead+1, squares+math.Pow(float64(beam.Range)-2/cos, 2)
			}
		}
	}
	noise, dropouts := math.Sqrt(squares/ahead), lost/(lost+ahead)
	if scans != 99 || math.Abs(beams/scans-450) > 3 || math.Abs(noise-0.010) > 0.001 ||
		math.Abs(dropouts-0.02) > 0.007 ||
		last.Beams[1].Angle > last.Beams[0].Angle {
		t.Errorf(
			"%v scans of %.0f beams, with %.4f m of noise at 2 m, and %.3f lost",
			scans,
			beams/scans,
			noise,
			dropouts,
		)
	}
}

func TestAThingStallsTheTankAndCountsOneContact(t *testing.T) {
	for form, stopsAt := range map[sim.Form]hal.Metres{sim.Box: 0.835, sim.Disc: 0.785, sim.Legs: 0.835} {
		tank := sim.New(sim.Numbered(0), 1)
		tank.MoveThing(tank.Add(sim.Thing{Form: form, Length: 0.1, Width: 0.2}), hal.Pose{X: 1})
		_ = tank.Devices().Tracks.Drive(0.48, 0.5)
		tank.Advance(10 * time.Second)
		if tank.ThingContacts() != 1 || math.Abs(float64(tank.Pose().X-stopsAt)) > 0.015 {
			t.Errorf("form %d: %d contacts, at %+v", form, tank.ThingContacts(), tank.Pose())
		}
	}
}

func TestClutterHidesItsShareOfTheWalls(t *testing.T) {
	tank := sim.New(sim.Numbered(0), 1)
	tank.Enclose(4.8, 3.8)
	tank.Place(hal.Pose{X: 2.4, Y: 1.9})
	tank.Clutter(1.0 / 3)
	tank.FitLidar(hal.Pose{})
	tank.Advance(time.Second)
	scan, _ := tank.Devices().Lidar.Scan()
	hidden := 0.0
	for _, beam := range scan.Beams {
		sin, cos := math.Sincos(float64(beam.Angle))
		if r := float64(beam.Range); r > 0.2 && r < min(2.4/math.Abs(cos), 1.9/math.Abs(sin))-0.03 {
			hidden += 1 / float64(len(scan.Beams))
		}
	}
	if hidden < 0.3 || hidden > 0.42 {
		t.Errorf("%.0f%% is hidden", 100*hidden)
	}
}

func TestARoamerKeepsGoingAndKeepsInside(t *testing.T) {
	tank := sim.New(sim.Numbered(0), 1)
	tank.Enclose(3, 2)
	tank.Place(hal.Pose{X: 1, Y: 1})
	tank.Scatter(sim.Thing{Length: 0.2, Width: 0.12, Speed: 0.3, Roams: true}, tank.Pose())
	moving := 0
	for range 120 {
		tank.Advance(time.Second)
		car := tank.Things()[0]
		if at := car.Pose; min(at.X, 3-at.X, at.Y, 2-at.Y) < 0.2 || math.Hypot(float64(at.X-1), float64(at.Y-1)) < 0.3 {
			t.Fatalf("%+v", car)
		}
		if car.Speed != 0 {
			moving++
		}
	}
	if moving < 20 || moving > 100 {
		t.Errorf("it moved in %d seconds of 120", moving)
	}
}
