package perception_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"tankd/bots/randommovement"
	"tankd/control"
	"tankd/hal"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/plane"
	"tankd/internal/tank/rig"
	"tankd/internal/testkit/need"
	"tankd/sim"
)

var chassisCount = flag.Uint64("chassis", 50, "how many random chassis the benchmarks try")

var conditions = []struct {
	name        string
	sets        []string
	millimetres float64
}{
	{"clear", nil, 20},
	{"clear_no_encoders", []string{withoutEncoders}, 40},
	{"cluttered", cluttered, 20},
	{"cluttered_no_encoders", append([]string{withoutEncoders}, cluttered...), 40},
}

// holding is how well some tanks held their positions: each one's RMS errors, and the totals of what should not happen.
type holding struct {
	millimetres, degrees, estimateMillimetres, estimateDegrees tally
	wallContacts, thingContacts, putBack                       int
}

func (h *holding) try(tb testing.TB, chassis uint64, lasts time.Duration, sets []string) {
	o := newOuting(tb, chassis, chassis, sets...)
	var shownOff, shownAskew, off, askew tally
	var shown *hal.Pose
	// A bot is shown the pose for the moment at which the tick ends, which is the next step's.
	o.Watch(func(s *loop.Step) {
		if shown == nil {
			return
		}
		metres, degrees := apart(*shown, o.truth.Pose())
		shownOff, shownAskew = append(shownOff, 1000*metres), append(shownAskew, degrees)
		metres, degrees = apart(s.State.Pose, o.truth.Pose())
		off, askew, shown = append(off, 1000*metres), append(askew, degrees), nil
	})
	o.play(randommovement.Bot, lasts, func(pose hal.Pose) { shown = &pose })
	h.millimetres.add(shownOff.rms())
	h.degrees.add(shownAskew.rms())
	h.estimateMillimetres.add(off.rms())
	h.estimateDegrees.add(askew.rms())
	h.wallContacts, h.thingContacts, h.putBack = h.wallContacts+o.truth.WallContacts(), h.thingContacts+o.truth.ThingContacts(), h.putBack+o.body.PutBack
}

func TestHoldsItsPosition(t *testing.T) {
	need.Long(t)
	for _, c := range conditions {
		var h holding
		h.try(t, 1, 10*time.Minute, c.sets) // as long as the promise
		t.Logf("%s: %.0f mm, %.2f degrees", c.name, h.millimetres[0], h.degrees[0])
		if h.millimetres[0] > c.millimetres || h.degrees[0] > 1 || h.wallContacts+h.thingContacts+h.putBack > 0 {
			t.Errorf("%s: %+v", c.name, h)
		}
	}
}

func BenchmarkHolding(b *testing.B) {
	for _, c := range conditions {
		b.Run(c.name, func(b *testing.B) {
			var h holding
			for chassis := range *chassisCount {
				h.try(b, chassis+1, 10*time.Minute, c.sets)
			}
			b.Logf("shown, by chassis: %.0f mm, %.1f degrees", h.millimetres, h.degrees)
			b.ReportMetric(h.millimetres.percentile(95), "shown-mm")
			b.ReportMetric(h.degrees.percentile(95), "shown-deg")
			b.ReportMetric(h.estimateMillimetres.percentile(95), "estimate-mm")
			b.ReportMetric(h.estimateDegrees.percentile(95), "estimate-deg")
			b.ReportMetric(float64(h.wallContacts), "wall-contacts")
			b.ReportMetric(float64(h.thingContacts), "thing-contacts")
			b.ReportMetric(float64(h.putBack), "put-back")
		})
	}
}

// carry puts the tank down anywhere clear, up to 25 degrees askew, with its gyro none the wiser. It returns the seconds
// until the estimate is within 20 mm and a degree, which are infinite after ten.
func (o *outing) carry(random *rand.Rand) float64 {
	o.tb.Helper()
	o.wait(time.Duration(1e9 * (0.5 + 0.1*random.Float64())))
	believed := o.Latest().State.Pose
	var to plane.Point
	for clear := false; !clear; {
		to, clear = plane.Point{X: 0.35 + 4.1*random.Float64(), Y: 0.35 + 3.1*random.Float64()}, true
		for _, thing := range o.truth.Things() {
			clear = clear && to.To(plane.Of(thing.Pose)) > 0.4
		}
	}
	o.truth.Place(to.Facing(believed.Heading + hal.Radians(25*plane.Degree*(2*random.Float64()-1))))
	for began := o.now(); o.now() < began+10*time.Second; o.wait(control.Period) {
		metres, degrees := o.off()
		if metres < 0.02 && degrees < 1 {
			return (o.now() - began).Seconds()
		}
		if strayed, _ := apart(o.Latest().State.Pose, believed); strayed > 0.1 && metres > 0.1 {
			o.tb.Errorf("seed %d: jumped from %+v to %+v, and is at %+v", o.seed, believed, o.Latest().State.Pose, o.truth.Pose())
			break
		}
	}
	return math.Inf(1)
}

func TestFindsItselfAfterBeingCarried(t *testing.T) {
	// This arena has shallow clutter, which offers false fits close to the true one.
	o, random := newOuting(t, 0, 3, cluttered...), rand.New(rand.NewPCG(2, 1))
	for range 25 {
		if seconds := o.carry(random); seconds > 2 {
			t.Errorf("took %.1f s at %+v", seconds, o.truth.Pose())
		}
	}
}

func BenchmarkCarried(b *testing.B) {
	for _, c := range conditions {
		b.Run(c.name, func(b *testing.B) {
			var seconds tally
			for chassis := range *chassisCount {
				o, random := newOuting(b, chassis+1, chassis+1, c.sets...), rand.New(rand.NewPCG(chassis, 1))
				for range 10 {
					seconds.add(o.carry(random))
				}
			}
			b.ReportMetric(seconds.percentile(95), "s")
			b.ReportMetric(float64(len(slices.DeleteFunc(seconds, func(s float64) bool { return s <= 2 }))), "over-2s")
		})
	}
}

// BenchmarkSurvey starts the tank anywhere on the field.
func BenchmarkSurvey(b *testing.B) {
	for name, sets := range map[string][]string{"clear": nil, "cluttered": cluttered} {
		b.Run(name, func(b *testing.B) {
			var millimetres tally
			refused, random := 0.0, rand.New(rand.NewPCG(1, 1))
			for seed := range 4 * *chassisCount {
				mark := []string{fmt.Sprint("field.mark_x=", 18+764*random.Float64()), fmt.Sprint("field.mark_y=", 18+564*random.Float64())}
				r := rig.Simulated(configured(b, slices.Concat(sets, mark)...), rig.Simulation{Seed: seed})
				if floor := r.Config.Floor; r.Surveyed {
					millimetres.add(1000 * max(math.Abs(float64(floor.Width)-4.8), math.Abs(float64(floor.Height)-3.8)))
				} else {
					refused++
				}
			}
			b.ReportMetric(millimetres.percentile(95), "mm")
			b.ReportMetric(millimetres.percentile(100), "worst-mm")
			b.ReportMetric(refused, "refused")
		})
	}
}

// A sofa or a board that is pushed in beside the tank looks like a wall, and the wall across from it may be hidden.
func TestALongThingIsNotTakenForTheWallBehindIt(t *testing.T) {
	for _, length := range []hal.Metres{1.6, 2.4, 3.2} {
		for _, screened := range []hal.Metres{0.1, 0.4, 0.7, 1.2} {
			o := newOuting(t, 0, 1)
			o.truth.Place(hal.Pose{X: 0.8, Y: 1.9, Heading: math.Pi / 2})
			o.wait(time.Second)
			o.truth.Add(sim.Thing{Pose: hal.Pose{X: 0.4, Y: 1.9}, Length: 0.1, Width: length})
			o.truth.Add(sim.Thing{Form: sim.Disc, Pose: hal.Pose{X: 1.3 + screened/2, Y: 1.9}, Width: screened})
			o.wait(3 * time.Second)
			if metres, _ := o.off(); metres > 0.02 {
				t.Errorf("beside %.1f m, and behind %.1f m, it is %.2f m out", length, screened, metres)
			}
		}
	}
}
