package waveshare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// firmware is a way to report a track. The stock one counts over one 2 ms pass, and truncates its odometer.
type firmware struct {
	step    float64
	rounded bool // the speed is the true one, rounded to a step: an error that does not average out
	period  time.Duration
}

func (f firmware) report(position, velocity float64) (reported, odometer number) {
	const pass = 0.002
	counts := func(metres float64) float64 { return math.Floor(metres / (f.step * pass)) }
	steps := counts(position) - counts(position-velocity*pass)
	if f.rounded {
		steps = math.Round(velocity / f.step)
	}
	return number{steps * f.step, true}, number{math.Trunc(100 * counts(position) * f.step * pass), true}
}

// errorsOn drives a track for a minute, at a new speed every second or two, with wild speeds and late reports.
// It returns the RMS and the worst of the error, about its mean, and the RMS of its change in a report.
func (f firmware) errorsOn(seed uint64) (rms, worst, roughness float64) {
	random := rand.New(rand.NewPCG(seed, 1))
	position := 0.02 * random.NormFloat64()
	var (
		k                    track
		velocity, goal, last float64
		stamp                time.Duration
		errs                 []float64
	)
	for now := time.Duration(0); now < time.Minute; {
		gap := f.period + time.Duration(random.IntN(2))*2*time.Millisecond
		if now > time.Second && random.Float64() < gap.Seconds()/1.5 {
			goal = []float64{0, 0.1, 0.45}[random.IntN(3)] * (2*random.Float64() - 1)
		}
		for range gap / time.Millisecond {
			velocity += max(-1.5, min((goal-velocity)/0.1, 1.5)) / 1000
			position += velocity / 1000
		}
		now += gap
		reported, odometer := f.report(position, velocity)
		if random.IntN(50) == 0 {
			reported.value += math.Copysign(0.5+5*random.Float64(), random.NormFloat64())
		}
		arrived := now + time.Duration(random.IntN(4))*time.Millisecond
		k.add(arrived-stamp, reported, odometer, goal != 0)
		stamp = arrived
		errs = append(errs, k.mean[distance]-position)
	}
	var mean float64
	for _, e := range errs {
		mean += e / float64(len(errs))
	}
	last = errs[0]
	for _, e := range errs[len(errs)/10:] {
		rms += (e - mean) * (e - mean)
		worst = max(worst, math.Abs(e-mean))
	}
	for _, e := range errs {
		roughness += (e - last) * (e - last)
		last = e
	}
	return math.Sqrt(rms / (0.9 * float64(len(errs)))), worst, math.Sqrt(roughness / float64(len(errs)))
}

func TestTravelIsTrueAndSmoothOnCoarseSpeeds(t *testing.T) {
	for f, want := range map[firmware]struct{ rms, worst float64 }{
		{0.075, false, rosPeriod}:     {0.0016, 0.011},
		{0.19, false, rosPeriod}:      {0.0025, 0.012},
		{0.19, true, rosPeriod}:       {0.003, 0.021},
		{0.075, false, slowestPeriod}: {0.0025, 0.012},
		{0.19, false, slowestPeriod}:  {0.0032, 0.016},
	} {
		t.Run(fmt.Sprintf("%+v", f), func(t *testing.T) {
			const seeds = 20
			var rms, worst, roughness float64
			for seed := range uint64(seeds) {
				r, w, rough := f.errorsOn(seed)
				rms, worst, roughness = rms+r/seeds, max(worst, w), roughness+rough/seeds
			}
			t.Logf("%.2f mm RMS, %.1f mm at worst, %.2f mm from report to report", 1000*rms, 1000*worst, 1000*roughness)
			if rms > want.rms || worst > want.worst {
				t.Errorf("want at most %+v", want)
			}
		})
	}
}

// steady is a track that has run at 0.3 m/s for a second, and a function that gives it the next report.
func steady() (k *track, next func(spoil func(reported, odometer *number)) (off float64)) {
	k = new(track)
	position := 0.0
	next = func(spoil func(reported, odometer *number)) float64 {
		position += 0.3 * rosPeriod.Seconds()
		reported, odometer := firmware{step: 0.075}.report(1.005+position, 0.3)
		spoil(&reported, &odometer)
		k.add(rosPeriod, reported, odometer, true)
		return math.Abs(k.mean[distance] - position)
	}
	for range 50 {
		next(func(_, _ *number) {})
	}
	return k, next
}

func TestOneGarbledNumberIsBridgedAndARunOfThemIsNoTravel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, spoil := range map[string]func(reported, odometer *number){
		"wild speed":    func(reported, _ *number) { reported.value = 116 },
		"wild odometer": func(_, odometer *number) { odometer.value = float64(1000 + random.IntN(1e6)) },
		"nothing":       func(reported, odometer *number) { *reported, *odometer = number{}, number{} },
	} {
		k, next := steady()
		before := next(func(_, _ *number) {})
		if off := next(spoil); !k.known() || math.Abs(off-before) > 0.002 {
			t.Errorf("%s, once: %.1f mm off, known %v", name, 1000*off, k.known())
		}
		for range garbageRun - 1 {
			next(spoil)
		}
		if k.known() {
			t.Errorf("%s, over and over, passes for travel", name)
		}
	}
}

func TestAnOdometerThatIsALittleWrongOnceIsIgnored(t *testing.T) {
	_, next := steady()
	before := next(func(_, _ *number) {})
	if off := next(func(_, odometer *number) { odometer.value += 8 }); math.Abs(off-before) > 0.002 {
		t.Errorf("%.1f mm off, after %.1f", 1000*off, 1000*before)
	}
}

func TestTravelFollowsTheOdometerWhateverTheSpeedsSay(t *testing.T) {
	for _, scale := range []float64{0, 0.5, 1.1} {
		_, next := steady()
		for report := range 500 {
			if off := next(func(reported, _ *number) { reported.value *= scale }); off > 0.025 {
				t.Fatalf("speeds times %v, report %d: %.0f mm off", scale, report, 1000*off)
			}
		}
	}
}

func TestATrackThatHasStoppedCountsNothing(t *testing.T) {
	for powered, after := range map[bool]time.Duration{false: standsAfter, true: standsUnderPowerAfter} {
		k, _ := steady()
		stand := func(d time.Duration) {
			for range d / rosPeriod {
				k.add(rosPeriod, number{0, true}, k.odometer, powered)
			}
		}
		stand(after)
		stopped := k.counts()
		stand(10 * time.Second)
		if k.counts() != stopped || !k.known() {
			t.Errorf("powered %v: crept from %d to %d", powered, stopped, k.counts())
		}
	}
}

func TestReportsThatAreHeldUpLeaveNoLastingError(t *testing.T) {
	const velocity, held = 0.4, 8 // reports, which then all come at once
	var k track
	var stamp time.Duration
	var before float64
	for n := range 200 {
		made := time.Duration(n) * rosPeriod
		arrived := made
		if n >= 100 && n < 100+held {
			arrived = (100+held-1)*rosPeriod + time.Duration(n-100)*byteTime
		}
		reported, odometer := firmware{step: 0.075}.report(1.005+velocity*made.Seconds(), velocity)
		k.add(arrived-stamp, reported, odometer, true)
		stamp = arrived
		off := k.mean[distance] - velocity*made.Seconds()
		if n < 100 {
			before = off
		}
		if !k.known() || (n > 150 && math.Abs(off-before) > 0.002) {
			t.Fatalf("report %d: %.1f mm further off, known %v", n, 1000*(off-before), k.known())
		}
	}
}
