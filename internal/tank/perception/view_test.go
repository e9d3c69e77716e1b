package perception

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/tank/perception/locate"
	"tankd/internal/tank/plane"
	"tankd/sim"
)

var typical = Setup{Mount: hal.Pose{X: 0.05, Heading: 1}, Length: 0.23, Width: 0.2, TurnDoubt: 0.03}

// spin takes scans from a tank that turns at a rate, with the truth for its dead reckoning.
func spin(tank *sim.Tank, perSecond hal.Radians, lasts time.Duration) (jobs []job) {
	tank.Enclose(4.8, 3.8)
	tank.Place(hal.Pose{X: 2, Y: 1.5})
	tank.FitLidar(typical.Mount)
	tank.Twist(perSecond*hal.Radians(lasts.Seconds()), lasts)
	j, devices := job{placing: placing{pose: tank.Pose(), odometry: tank.Pose()}}, tank.Devices()
	for devices.Clock.Now() < lasts {
		j.trail.add(mark{devices.Clock.Now(), tank.Pose()})
		if scan, _ := devices.Lidar.Scan(); scan.At != j.scan.At {
			j.scan = scan
			jobs = append(jobs, j)
		}
		tank.Advance(control.Period)
	}
	return jobs
}

func TestASpinSmearsAScanAndTheTrailUndoesThat(t *testing.T) {
	arena := locate.Arena{Width: 4.8, Height: 3.8}
	j := spin(sim.New(sim.Numbered(0), 1), math.Pi, time.Second)[5]
	offWalls := func(t *trail) (count int) {
		sweep := typical.unsmear(j.scan, t)
		sweep.Lay(plane.FrameOf(j.trail.at(j.scan.At)))
		for _, p := range sweep.Points {
			if math.Abs(arena.Inside(p)) > 0.04 {
				count++
			}
		}
		return count
	}
	if raw, mended := offWalls(&trail{count: 1}), offWalls(&j.trail); raw < 250 || mended > 5 {
		t.Errorf("%d points are off the walls as taken, and %d once mended", raw, mended)
	}
}

// Using up the room any way leaves a point outside the hull's berth.
func TestRoomEndsBeforeTheHullMeetsAnything(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		h := hullOf(&Setup{Length: hal.Metres(rapid.Float64Range(0.1, 0.4).Draw(r, "length")), Width: hal.Metres(rapid.Float64Range(0.1, 0.4).Draw(r, "width"))})
		p := plane.Toward(rapid.Float64Range(-4, 4).Draw(r, "bearing")).Times(rapid.Float64Range(0.08, 0.4).Draw(r, "range"))
		within := func(at hal.Pose, slack float64) bool {
			q := plane.FrameOf(at).In(p)
			return math.Abs(q.X) < h.along+slack && math.Abs(q.Y) < h.across+slack
		}
		room, _ := h.room([]plane.Point{p}, hal.Pose{})
		if !room.Limited {
			room = control.Room{Ahead: horizon, Behind: horizon, Left: math.Pi, Right: math.Pi}
		}
		share := rapid.Float64Range(0, 1).Draw(r, "share")
		for _, at := range []hal.Pose{{X: max(0, room.Ahead)}, {X: -max(0, room.Behind)}, {Heading: room.Left}, {Heading: -room.Right}} {
			if !within(hal.Pose{}, 1e-6) && within(hal.Pose{X: at.X * hal.Metres(share), Heading: at.Heading * hal.Radians(share)}, -1e-6) {
				r.Fatalf("%+v lets it reach %+v", room, at)
			}
		}
	})
}

// BenchmarkScan is all the work on one scan, in a cluttered arena with people in it.
func BenchmarkScan(b *testing.B) {
	tank := sim.New(sim.Numbered(0), 1)
	tank.Enclose(4.8, 3.8)
	tank.Clutter(1.0 / 3)
	for range 3 {
		tank.Scatter(sim.Thing{Form: sim.Legs, Length: 0.11, Width: 0.32, Speed: 0.6, Roams: true}, hal.Pose{X: 2, Y: 1.5})
	}
	jobs := spin(tank, 0.5, 10*time.Second)
	var w viewer
	b.ReportAllocs()
	for i := 0; b.Loop(); i = (i + 1) % len(jobs) {
		if i == 0 {
			w = viewer{Setup: typical, hull: hullOf(&typical), arena: locate.Arena{Width: 4.8, Height: 3.8}}
		}
		if !w.look(&jobs[i]).Fits {
			b.Fatalf("scan %d does not fit", i)
		}
	}
}
