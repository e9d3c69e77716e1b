package sim_test

import (
	"math"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"tankd/hal"
	"tankd/sim"
)

const degree = math.Pi / 180

func drive(t *testing.T, tank *sim.Tank, left, right hal.Duty, d time.Duration) {
	t.Helper()
	if err := tank.Devices().Tracks.Drive(left, right); err != nil {
		t.Fatal(err)
	}
	tank.Advance(d)
}

// run is the distance that each track has run, by its encoder, on the default chassis.
func run(tank *sim.Tank) (left, right float64) {
	const perCount = math.Pi * 0.05 / 1320
	travel, _ := tank.Devices().Encoders.Travel()
	return float64(travel.Left) * perCount, float64(travel.Right) * perCount
}

func volts(tank *sim.Tank) float64 {
	supply, _ := tank.Devices().Battery.Supply()
	return float64(supply.Voltage)
}

func within[T ~float64](t *testing.T, what string, got T, low, high float64) {
	t.Helper()
	if !(float64(got) >= low && float64(got) <= high) {
		t.Errorf("%s is %.4g, want %.4g to %.4g", what, float64(got), low, high)
	}
}

func TestDeadBandIsWiderWhenSpinning(t *testing.T) {
	for _, c := range []struct {
		left, right hal.Duty
		moves       bool
	}{
		{0.09, 0.09, false}, {0.15, 0.15, true},
		{-0.15, 0.15, false}, {-0.24, 0.24, false}, {-0.34, 0.34, true},
	} {
		tank := sim.New(sim.Numbered(0), 1)
		drive(t, tank, c.left, c.right, time.Second)
		if moved := tank.Pose() != (hal.Pose{}); moved != c.moves {
			t.Errorf("duties %v, %v: moved is %v", c.left, c.right, moved)
		}
	}
}

func TestStictionExceedsFriction(t *testing.T) {
	standing, rolling := sim.New(sim.Numbered(0), 2), sim.New(sim.Numbered(0), 2)
	drive(t, rolling, 0.5, 0.5, time.Second)
	drive(t, rolling, 0.1, 0.1, time.Second)
	before := rolling.Pose()
	drive(t, rolling, 0.1, 0.1, 200*time.Millisecond)
	drive(t, standing, 0.1, 0.1, 200*time.Millisecond)
	if rolling.Pose() == before || standing.Pose() != (hal.Pose{}) {
		t.Errorf("the same duty should keep a tank rolling and not start one: %v, %v", rolling.Pose(), standing.Pose())
	}
}

func TestStepResponse(t *testing.T) {
	tank := sim.New(sim.Numbered(0), 1)
	drive(t, tank, 1, 1, 10*time.Millisecond)
	if tank.Pose() != (hal.Pose{}) {
		t.Error("moved within the first control period")
	}
	tank.Advance(time.Second)
	left1, right1 := run(tank)
	tank.Advance(2 * time.Second)
	left3, right3 := run(tank)

	speed := (left3 - left1 + right3 - right1) / 4
	within(t, "top speed", speed, 0.39, 0.41)
	within(t, "time constant", 1-(left1+right1)/2/speed, 0.11, 0.14)
	within(t, "mismatch", left3/right3, 1.005, 1.06)
	within(t, "slip", 1-math.Hypot(float64(tank.Pose().X), float64(tank.Pose().Y))/((left3+right3)/2), 0.015, 0.045)
}

func TestSkidIsWiderThanTheTracks(t *testing.T) {
	tank := sim.New(sim.Numbered(0), 1)
	drive(t, tank, -0.8, 0.8, 5*time.Second)
	left, right := run(tank)
	within(t, "effective width in track spacings", (right-left)/float64(tank.Pose().Heading)/0.15, 1.5, 1.6)
}

func TestHaltCoastsFartherThanDutyZero(t *testing.T) {
	braked, halted := sim.New(sim.Numbered(0), 1), sim.New(sim.Numbered(0), 1)
	drive(t, braked, 1, 1, time.Second)
	drive(t, halted, 1, 1, time.Second)
	drive(t, braked, 0, 0, 2*time.Second)
	if err := halted.Devices().Tracks.Halt(); err != nil {
		t.Fatal(err)
	}
	halted.Advance(2 * time.Second)
	within(t, "extra distance", halted.Pose().X-braked.Pose().X, 0.05, 0.3)
}

func TestBatterySagsAndDrains(t *testing.T) {
	tank := sim.New(sim.Numbered(0), 1)
	fresh := volts(tank)
	tank.Hold(true)
	drive(t, tank, 1, 1, time.Second)
	within(t, "sag in a stall", fresh-volts(tank), 0.5, 1)
	tank.Advance(time.Minute)
	drive(t, tank, 0, 0, time.Second)
	within(t, "drain in a minute's stall", fresh-volts(tank), 0.03, 0.15)
}

func TestWallsStopTheHull(t *testing.T) {
	tank := sim.New(sim.Numbered(0), 1)
	tank.Enclose(1, 1)
	tank.Place(hal.Pose{X: 0.5, Y: 0.5})
	drive(t, tank, 0.6, 0.6, 3*time.Second)
	within(t, "x against the wall", tank.Pose().X, 0.87, 1-0.23/2)

	drive(t, tank, -0.6, -0.6, 5*time.Second)
	within(t, "x against the far wall", tank.Pose().X, 0.23/2, 0.13)
	if got := tank.WallContacts(); got != 2 {
		t.Errorf("%d contacts, want 2", got)
	}
}

// gyroRates is n readings at 100 Hz, in degrees a second, less what the tank really turned.
func gyroRates(tank *sim.Tank, n int) []float64 {
	gyro, rates := tank.Devices().Gyro, make([]float64, n)
	for i := range rates {
		before, _ := gyro.Rotation()
		heading := tank.Pose().Heading
		tank.Advance(10 * time.Millisecond)
		after, _ := gyro.Rotation()
		rates[i] = float64(after.Turned-before.Turned-(tank.Pose().Heading-heading)) * 100 / degree
	}
	return rates
}

func TestGyroErrors(t *testing.T) {
	tank := sim.New(sim.Numbered(0), 1)
	bias, noise := stat.MeanStdDev(gyroRates(tank, 5000), nil)
	within(t, "bias", bias, 1.10, 1.14)
	within(t, "noise at rest", noise, 0.113, 0.13)

	drive(t, tank, -0.8, 0.8, 0)
	mean, noise := stat.MeanStdDev(gyroRates(tank, 5000), nil)
	within(t, "noise in a spin", noise, 1.9, 2.1)
	within(t, "scale error", (mean-bias)*50*degree/float64(tank.Pose().Heading), 0.009, 0.011)

	drive(t, tank, 0.8, 0.8, time.Second)
	within(t, "noise on a straight", stat.StdDev(gyroRates(tank, 5000), nil), 0.95, 1.1)
}

func TestTwistIsFeltByTheGyroAlone(t *testing.T) {
	tank := sim.New(sim.Numbered(0), 1)
	tank.Twist(1, 500*time.Millisecond)
	tank.Advance(time.Second)
	rotation, _ := tank.Devices().Gyro.Rotation()
	left, right := run(tank)
	within(t, "heading", tank.Pose().Heading, 0.999, 1.001)
	within(t, "gyro", rotation.Turned, 1.02, 1.04)
	within(t, "travel", math.Abs(left)+math.Abs(right), 0, 0)
}

func TestTurretLagsAndStopsAtTheEndOfItsTravel(t *testing.T) {
	tank := sim.New(sim.Numbered(0), 1)
	if err := tank.Devices().Turret.Aim(3); err != nil {
		t.Fatal(err)
	}
	tank.Advance(150 * time.Millisecond)
	angle, _ := tank.Gun()
	within(t, "angle after 0.15 s", angle/degree, 59, 61)
	tank.Advance(time.Second)
	angle, _ = tank.Gun()
	within(t, "final angle", angle/degree, 89.9, 90.1)
}

func TestImpossibleDutiesAreRefused(t *testing.T) {
	tracks := sim.New(sim.Numbered(0), 1).Devices().Tracks
	for _, duty := range []float64{1.01, -2, math.NaN()} {
		if tracks.Drive(0, hal.Duty(duty)) == nil {
			t.Errorf("duty %v was accepted", duty)
		}
	}
}

func TestSeedFixesTheMotion(t *testing.T) {
	end := func(seed uint64, slice time.Duration) hal.Pose {
		tank := sim.New(sim.Numbered(7), seed)
		for range 3 * time.Second / slice {
			drive(t, tank, 0.9, 0.6, slice)
		}
		return tank.Pose()
	}
	if a, b := end(1, time.Second), end(1, 3*time.Millisecond); a != b {
		t.Errorf("one seed gave %v and %v", a, b)
	}
	if end(1, time.Second) == end(2, time.Second) {
		t.Error("two seeds gave the same motion")
	}
}

func TestNumberedChassisCoverTheRange(t *testing.T) {
	lowest, highest := math.Inf(1), math.Inf(-1)
	for n := range uint64(300) {
		chassis := sim.Numbered(n)
		lowest, highest = min(lowest, chassis.Skid), max(highest, chassis.Skid)
		within(t, "gyro scale", chassis.GyroScale, 0.97, 1.03)
		tank := sim.New(chassis, n)
		drive(t, tank, -0.8, 0.8, time.Second)
		within(t, "a second's spin at 80% power", tank.Pose().Heading, 0.2, 10)
	}
	within(t, "least skid", lowest, 1.1, 1.15)
	within(t, "most skid", highest, 2.45, 2.5)
}

func BenchmarkControlPeriod(b *testing.B) {
	tank := sim.New(sim.Numbered(0), 1)
	tank.Enclose(5, 5)
	tank.Place(hal.Pose{X: 2, Y: 2})
	for b.Loop() {
		tank.SetCharge(0.6)
		_ = tank.Devices().Tracks.Drive(0.3, 0.8)
		tank.Advance(10 * time.Millisecond)
	}
}
