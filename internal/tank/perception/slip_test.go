package perception_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"tankd/bots"
	"tankd/bots/randommovement"
	"tankd/bots/sample"
	"tankd/control"
	"tankd/hal"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/perception"
	"tankd/internal/tank/plane"
	"tankd/internal/tank/rig"
	"tankd/sim"
)

// walker is a person who walks about at random.
var walker = sim.Thing{Form: sim.Legs, Length: 0.11, Width: 0.32, Speed: 0.6, Roams: true}

// slipFixture is a simulated tank with a lidar, encoders and no accelerometer.
type slipFixture struct {
	*rig.Rig
	truth *sim.Tank
	start hal.Pose
	// touchedAt is when it first ran into a thing.
	touchedAt time.Duration
}

func newSlipFixture(tb testing.TB, s rig.Simulation, settings ...string) *slipFixture {
	tb.Helper()
	s.NoAccelerometer = true
	r := &slipFixture{Rig: rig.Simulated(configWithLidar(tb, settings...), s)}
	r.truth = r.World.Truth
	r.start = r.truth.Pose()
	r.Watch(func(s *loop.Step) {
		if r.touchedAt == 0 && r.truth.ThingContacts() > 0 {
			r.touchedAt = s.Readings.Now
		}
	})
	return r
}

func (r *slipFixture) move(tb testing.TB, distance hal.Metres, speed hal.MetresPerSecond) error {
	tb.Helper()
	r.World.Stand(r.start)
	must(tb, r.Arm(tb.Context()))
	_, err := r.Do(tb.Context(), r.Model.Move(r.start, distance, speed))
	return err
}

// timeToStop drives a tank into something low, in a room whose size it may not know.
func timeToStop(tb testing.TB, seed uint64, surveyed bool, speed hal.MetresPerSecond) (time.Duration, error) {
	tb.Helper()
	// The seed also chooses the chassis, the heading, the direction, the distance, and whether people walk about.
	simulation := rig.Simulation{Seed: seed, OpenFloor: !surveyed}
	if seed%2 == 1 {
		simulation.Chassis = seed
	}
	r := newSlipFixture(tb, simulation, "floor.clutter=33%")
	if !surveyed {
		r.World.WallIn()
	}
	r.start = plane.Compose(r.truth.Pose(), hal.Pose{Heading: hal.Radians(seed) * 0.4})
	direction := [...]hal.Metres{1, -1}[seed/2%2]
	ledge := plane.Compose(r.start, hal.Pose{X: direction * (0.5 + 0.007*hal.Metres(seed%10))})
	r.truth.Add(sim.Thing{Pose: ledge, Length: 0.1, Width: 0.6, Unseen: true})
	if seed%3 == 0 {
		for range 3 {
			r.truth.Scatter(walker, r.start)
		}
	}
	err := r.move(tb, direction*1.2, speed)
	if r.touchedAt == 0 && err == nil {
		return 0, errNoContact
	}
	return r.Latest().Readings.Now - r.touchedAt, err
}

var errNoContact = errors.New("someone stood in its way")

func TestTracksThatSpinAgainstSomethingUnseenStopTheTank(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		for _, speed := range []hal.MetresPerSecond{0.15, 0.3} {
			for _, surveyed := range []bool{false, true} {
				took, err := timeToStop(t, seed, surveyed, speed)
				if errors.Is(err, errNoContact) {
					continue
				}
				rightCause := errors.Is(err, control.Collision) || errors.Is(err, control.Stalled)
				if !rightCause || took > 500*time.Millisecond {
					t.Errorf("seed %d at %v m/s, surveyed %v: after %v: %v", seed, speed, surveyed, took, err)
				}
			}
		}
	}
}

func BenchmarkSlip(b *testing.B) {
	for _, speed := range []hal.MetresPerSecond{0.05, 0.15, 0.3} {
		b.Run(fmt.Sprint(speed, "mps"), func(b *testing.B) {
			var times samples
			var late, otherCause int
			for seed := range uint64(200) {
				took, err := timeToStop(b, seed, seed%8 < 4, speed)
				if errors.Is(err, errNoContact) {
					continue
				}
				if err == nil {
					b.Errorf("seed %d was not stopped", seed)
				}
				if !errors.Is(err, control.Collision) {
					otherCause++
				}
				times.add(float64(took.Milliseconds()))
				if took > 500*time.Millisecond {
					late++
				}
			}
			b.ReportMetric(float64(len(times)), "collisions")
			b.ReportMetric(float64(late), "over_500_ms")
			b.ReportMetric(float64(otherCause), "other_cause")
			b.ReportMetric(times.percentile(50), "median_ms")
			b.ReportMetric(times.percentile(100), "worst_ms")
		})
	}
}

func TestScansThatCannotShowMotionStopNothing(t *testing.T) {
	t.Parallel()
	const speed = 0.2
	corridor := func(r *slipFixture) {
		r.truth.Enclose(60, 1.6)
		r.start = hal.Pose{X: 30, Y: 0.8}
	}
	for name, furnish := range map[string]func(*slipFixture){
		"open space": func(*slipFixture) {},
		"a corridor": corridor,
		"a ramp, a threshold and a rug in a hall": func(r *slipFixture) {
			r.truth.Enclose(7, 3)
			r.start = hal.Pose{X: 1, Y: 1.5}
			r.truth.Lay(sim.Ground{Strips: []sim.Strip{
				{From: 1.5, To: 2.5, Incline: 5 * plane.Degree},
				{From: 3, To: 3.08, Thickness: 0.01},
				{From: 4, To: 5, Drag: 0.1},
			}})
		},
		"a crowd in the open": func(r *slipFixture) {
			for i := range 8 {
				person := walker
				person.Pose = plane.UnitVector(float64(i)).Times(1 + 0.2*float64(i)).WithHeading(hal.Radians(2 * i))
				r.truth.Add(person)
			}
		},
		"a corridor, in step with a tank and a person": func(r *slipFixture) {
			corridor(r)
			r.truth.Add(sim.Thing{Pose: hal.Pose{X: 30.4, Y: 0.8}, Length: 0.23, Width: 0.2, Speed: speed})
			behind := hal.Pose{X: 29, Y: 0.8}
			r.truth.Add(sim.Thing{Pose: behind, Form: sim.Legs, Length: 0.11, Width: 0.32, Speed: speed})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(4) {
				r := newSlipFixture(t, rig.Simulation{Seed: seed, OpenFloor: true})
				furnish(r)
				err := r.move(t, 5, speed)
				if err != nil || r.Perception.Status() != perception.Scanning {
					t.Errorf("seed %d: %v, and the lidar is %v", seed, err, r.Perception.Status())
				}
			}
		})
	}
}

// BenchmarkFalseSlips plays two minutes on each chassis, among people and on tile, where tracks slip most.
func BenchmarkFalseSlips(b *testing.B) {
	stops := 0
	for seed := range *chassisCount {
		r := newSlipFixture(b, rig.Simulation{Chassis: seed, Seed: seed}, cluttered...)
		r.truth.Lay(sim.Ground{Grip: 0.25})
		r.Watch(func(s *loop.Step) {
			if s.Orders.Stop == control.Collision && r.touchedAt == 0 {
				stops++
			}
		})
		bot := []bots.Bot{randommovement.Bot, sample.Crazy, sample.SpinBot}[seed%3]
		fixtureOf(b, r.Rig, seed).play(bot, 2*time.Minute, nil)
	}
	b.ReportMetric(float64(stops), "false_stops")
}
