package perception_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"tankd/bots/randommovement"
	"tankd/hal"
	"tankd/internal/game/driven"
	"tankd/internal/tank/plane"
	"tankd/internal/testkit/need"
)

// tracking is how objects, as the driven body offers them at each tick, compare with the things themselves.
type tracking struct {
	// Errors count once a thing has kept its speed for a second, and changing is those before.
	millimetres, speedPercent, changingMillimetres tally
	// In m/s: by how much the fastest object of a run outdid the fastest thing, and the error while a thing changes.
	overSpeed, changingSpeed                               tally
	still, stirred, ticks, missed, phantoms, things, names int
}

func (k *tracking) try(tb testing.TB, chassis, seed uint64, lasts time.Duration, sets ...string) {
	o := newOuting(tb, chassis, seed, sets...)
	scale, before := &o.body.Scale, o.truth.Things()
	changed, names, fastest, fastestShown := make([]time.Duration, len(before)), map[int]bool{}, 0.0, 0.0
	speed := func(o driven.Object) float64 { return o.Velocity * float64(scale.Unit) / scale.Tick.Seconds() }
	o.play(randommovement.Bot, lasts, func(hal.Pose) {
		things, tracked, found := o.truth.Things(), o.body.Objects(), 0
		for _, object := range tracked {
			names[object.ID], fastestShown = true, max(fastestShown, speed(object))
		}
		for i, thing := range things {
			fastest = max(fastest, float64(thing.Speed))
			if thing.Speed != before[i].Speed || thing.Pose.Heading != before[i].Pose.Heading || thing.Speed == 0 && thing.Pose != before[i].Pose {
				changed[i] = o.now()
			}
			nearest, off := driven.Object{}, 0.25
			for _, object := range tracked {
				if d := plane.Of(scale.OnFloor(object.Pose)).To(plane.Of(thing.Pose)); d < off {
					nearest, off = object, d
				}
			}
			if k.ticks++; nearest.ID == 0 {
				k.missed++
				continue
			}
			found++
			k.compare(1000*off, speed(nearest), float64(thing.Speed), o.now()-changed[i] > time.Second)
		}
		before, k.phantoms = things, k.phantoms+max(0, len(tracked)-found)
	})
	k.things, k.names = k.things+len(before), k.names+len(names)
	k.overSpeed.add(fastestShown - fastest)
}

func (k *tracking) compare(millimetres, speed, trueSpeed float64, steady bool) {
	if !steady {
		k.changingMillimetres.add(millimetres)
		k.changingSpeed.add(math.Abs(speed - trueSpeed))
		return
	}
	k.millimetres.add(millimetres)
	if trueSpeed != 0 {
		k.speedPercent.add(100 * math.Abs(speed/trueSpeed-1))
	} else if k.still++; speed != 0 {
		k.stirred++
	}
}

func BenchmarkObjects(b *testing.B) {
	for _, sets := range [][]string{{"floor.boxes=3"}, {"floor.cars=1"}, {"floor.tanks=1"}, {"floor.people=1"}, {"floor.boxes=3", "floor.cars=1"}} {
		b.Run(strings.Join(sets, ","), func(b *testing.B) {
			var k tracking
			for chassis := range *chassisCount {
				k.try(b, chassis+1, chassis+1, 2*time.Minute, sets...)
			}
			b.ReportMetric(k.millimetres.rms(), "rms-mm")
			b.ReportMetric(k.millimetres.percentile(95), "p95-mm")
			if len(k.speedPercent) > 0 {
				b.ReportMetric(k.changingMillimetres.percentile(95), "changing-mm")
				b.ReportMetric(k.changingSpeed.percentile(95), "changing-m/s")
				b.ReportMetric(k.overSpeed.percentile(95), "over-m/s")
				b.ReportMetric(k.speedPercent.percentile(95), "speed-%")
			}
			b.ReportMetric(100*float64(k.stirred)/float64(k.still), "stirred-%")
			b.ReportMetric(100*float64(k.missed)/float64(k.ticks), "missed-%")
			b.ReportMetric(100*float64(k.phantoms)/float64(k.ticks), "phantom-%")
			b.ReportMetric(float64(k.names)/float64(k.things), "names")
		})
	}
}

func TestTracksBoxesAndACar(t *testing.T) {
	var boxes, car tracking
	boxes.try(t, 1, 1, time.Minute, "floor.boxes=3")
	car.try(t, 1, 1, time.Minute, "floor.cars=1")
	for name, k := range map[string]tracking{"boxes": boxes, "car": car} {
		if off := k.millimetres.percentile(95); !(off <= 30) || 20*(k.missed+k.phantoms) > k.ticks {
			t.Errorf("%s: %.0f mm off, with %d missed and %d phantoms in %d", name, off, k.missed, k.phantoms, k.ticks)
		}
	}
	if off := car.speedPercent.percentile(95); !(off <= 15) || boxes.stirred > 0 {
		t.Errorf("the car's speed is %.0f%% off, and a box seemed to move %d times", off, boxes.stirred)
	}
}

func TestKeepsUpWithACarThatStartsAndStops(t *testing.T) {
	need.Long(t)
	var car tracking
	for seed := range uint64(2) {
		car.try(t, 1, seed+1, 2*time.Minute, "floor.cars=1")
	}
	if off := car.changingMillimetres.percentile(95); !(off <= 75) {
		t.Errorf("it is %.0f mm off", off)
	}
}

func TestACarAmongBoxesIsKeptApartFromThemAndKeepsItsName(t *testing.T) {
	need.Long(t)
	var k tracking
	for seed := range uint64(3) {
		k.try(t, 1, seed+1, 2*time.Minute, "floor.boxes=3", "floor.cars=1")
	}
	if off, over := k.millimetres.percentile(95), k.overSpeed.percentile(100); !(off <= 30) || over > 0.3 || k.names > k.things+3 {
		t.Errorf("%.0f mm off, and up to %.2f m/s too fast, with %d names for %d things", off, over, k.names, k.things)
	}
}

func TestWallsAndClutterAreNoObjects(t *testing.T) {
	o := newOuting(t, 0, 1, "floor.clutter=33%")
	o.play(randommovement.Bot, time.Minute, func(hal.Pose) {
		if found := o.body.Objects(); len(found) > 0 {
			t.Fatalf("at %v: %+v", o.now(), found)
		}
	})
}
