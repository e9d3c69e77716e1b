package targeting_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/movement"
	"tankd/bots/radar"
	"tankd/bots/sample"
	"tankd/bots/targeting"
	"tankd/internal/testkit/need"
	"tankd/internal/testkit/testduel"
)

func allGuns() []targeting.Gun {
	return []targeting.Gun{
		targeting.HeadOn{}, targeting.Linear{}, targeting.IterativeLinear{}, &targeting.Circular{},
		&targeting.PatternMatcher{}, &targeting.GuessFactor{}, &targeting.Neighbours{},
		&targeting.VirtualGuns{Guns: []targeting.Gun{targeting.HeadOn{}, &targeting.Neighbours{}}},
	}
}

// openScene is far from any wall.
func openScene(r *rand.Rand) targeting.Scene {
	from := bots.Point{X: 5000, Y: 5000}
	return targeting.Scene{
		Field: bots.Field{Width: 10000, Height: 10000}, From: from, Power: 0.1 + 2.9*r.Float64(),
		Target: bots.ScannedRobot{
			Position: from.Project(bots.Angle(360*r.Float64()), 100+700*r.Float64()),
			Heading:  bots.Angle(360 * r.Float64()), Velocity: 16*r.Float64() - 8,
		},
	}
}

func TestLinearAimsAgreeWithTheLawOfSines(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		s := openScene(r)
		direct := s.From.HeadingTo(s.Target.Position)
		lateral := s.Target.Velocity * (s.Target.Heading - direct).Sin()
		want := direct + bots.Radians(math.Asin(lateral/rules.BulletSpeed(s.Power)))
		if got := (targeting.Linear{}).Aim(s); (got - want).Relative().Abs() > 1e-9 {
			t.Fatalf("Linear aims at %v, want %v in %+v", got, want, s)
		}
		oneStep := bots.Radians(2 * rules.MaxVelocity / s.From.DistanceTo(s.Target.Position))
		if got := (targeting.IterativeLinear{}).Aim(s); (got - want).Relative().Abs() > oneStep {
			t.Fatalf("IterativeLinear aims at %v, want about %v in %+v", got, want, s)
		}
	}
}

func TestVirtualGunsWithNoGunsAimHeadOn(t *testing.T) {
	s := openScene(rand.New(rand.NewPCG(1, 1)))
	if got, want := new(targeting.VirtualGuns).Aim(s), (targeting.HeadOn{}).Aim(s); got != want {
		t.Errorf("aims at %v, want %v", got, want)
	}
}

func TestAWallStopsOrSlidesTheTarget(t *testing.T) {
	s := crossing
	s.Target.Position.Y, s.Target.Heading = 570, 45 // 12 short of the top wall
	stops, slides := targeting.IterativeLinear{}.Aim(s), targeting.Linear{}.Aim(s)
	if stops > 3 || slides < 20 {
		t.Errorf("IterativeLinear leads by %v and Linear by %v", stops, slides)
	}
}

func TestCircularAimMeetsATankOnItsCircle(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 500 {
		var gun targeting.Circular
		s, rate := openScene(r), bots.Angle(1+3*r.Float64())
		gun.Watch(s)
		s.Target.Tick, s.Target.Heading = 3, s.Target.Heading+3*rate
		gun.Watch(s)
		at := s.Target.Position
		for n := bots.Angle(1); float64(n-1)*rules.BulletSpeed(s.Power) < s.From.DistanceTo(at); n++ {
			chord := s.Target.Velocity * (n * rate / 2).Sin() / (rate / 2).Sin()
			at = s.Target.Position.Project(s.Target.Heading+(n+1)*rate/2, chord)
		}
		if got, want := gun.Aim(s), s.From.HeadingTo(at); (got - want).Relative().Abs() > 1e-6 {
			t.Fatalf("aims at %v, want %v by the chord of the circle", got, want)
		}
	}
}

func TestAnyGunGoesWithAnyMovement(t *testing.T) {
	for name, drive := range map[string]func(*bots.Tank){
		"orbit": func(t *bots.Tank) {
			var orbit movement.Orbit
			t.OnScannedRobot(func(e bots.ScannedRobot) { orbit.Drive(t, e.Position, 0.05) })
		},
		"raiko": func(t *bots.Tank) {
			var raiko movement.Raiko
			t.OnScannedRobot(func(e bots.ScannedRobot) { raiko.Drive(t, e.Position) })
		},
		"surfer": func(t *bots.Tank) {
			surfer := movement.NewSurfer(t)
			for {
				surfer.Drive()
				t.Execute()
			}
		},
	} {
		for _, gun := range allGuns() {
			ours, _ := testduel.Play(func(t *bots.Tank) {
				radar.Track(t)
				t.OnScannedRobot(func(e bots.ScannedRobot) { targeting.Shoot(t, gun, e, 3) })
				drive(t)
			}, sample.TrackFire, 3)
			if ours.Firsts < 2 || ours.MeanSpeed() < 3 {
				t.Errorf("%s with %T won %d of 3 at a speed of %.1f", name, gun, ours.Firsts, ours.MeanSpeed())
			}
		}
	}
}

func TestFactorUndoesHeading(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		w := targeting.Wave{
			Speed: 11 + 8.7*r.Float64(), Direct: bots.Angle(360 * r.Float64()), Way: float64(2*r.IntN(2) - 1),
		}
		want := 2*r.Float64() - 1
		if got := w.Factor(w.Origin.Project(w.Heading(want), 300)); math.Abs(got-want) > 1e-9 {
			t.Fatalf("factor %v came back as %v on %+v", want, got, w)
		}
	}
}

func TestWavesBridgeGapsButNotRoundsOrTargets(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*targeting.Scene)
		want   int
	}{
		"gap":          {func(*targeting.Scene) {}, 1},
		"long gap":     {func(s *targeting.Scene) { s.Target.Tick = 200 }, 0},
		"next round":   {func(s *targeting.Scene) { s.Round++ }, 0},
		"another tank": {func(s *targeting.Scene) { s.Target.Name = "other" }, 0},
	} {
		var waves targeting.Waves[int]
		arrived := 0
		arrive := func(w targeting.Wave, _ int, at bots.Point) {
			arrived++
			if math.Abs(w.Factor(at)-1) > 0.05 {
				t.Errorf("%s: arrived at %v, want 1", name, w.Factor(at))
			}
		}
		s := crossing
		waves.Watch(s, arrive)
		waves.Launch(s, 0)
		s.Target.Tick, s.Target.Position.X = 40, 720
		c.change(&s)
		waves.Watch(s, arrive)
		if arrived != c.want {
			t.Errorf("%s: %d waves arrived, want %d", name, arrived, c.want)
		}
	}
}

func TestEveryGunHitsAStandingTank(t *testing.T) {
	need.Long(t)
	for _, gun := range allGuns() {
		// Shots still in the air when the duck dies are the only misses.
		if share := hitShare(gun, sample.SittingDuck); share < 0.9 {
			t.Errorf("%T hit with %.2f of its shots", gun, share)
		}
	}
}

func TestEveryGunAimsSomewhereWhateverItSees(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for _, gun := range allGuns() {
		s := crossing
		for range 3000 {
			s.Target.Tick += r.IntN(4)
			s.Target.Position = s.Field.Clamp(bots.Point{X: 1000*r.Float64() - 100, Y: 800*r.Float64() - 100}, 18)
			s.Target.Heading = bots.Angle(360 * r.Float64())
			s.Target.Velocity = float64(r.IntN(17) - 8)
			s.Power = 12*r.Float64() - 2
			if r.IntN(100) == 0 {
				s.From, s.Round = s.Target.Position, s.Round+r.IntN(2)
			}
			gun.Watch(s)
			if aim := gun.Aim(s); !(aim >= 0 && aim <= 360) {
				t.Fatalf("%T aims at %v in %+v", gun, aim, s)
			}
		}
	}
}

func BenchmarkGuns(b *testing.B) {
	for _, gun := range allGuns() {
		b.Run(fmt.Sprintf("%T", gun), func(b *testing.B) {
			for b.Loop() {
				hitShare(gun, sample.Crazy)
			}
		})
	}
}
