package sim_test

import (
	"math"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"tankd/hal"
	"tankd/sim"
)

// onGround is the default tank, with equal motors and balanced in its middle.
func onGround(ground sim.Ground) *sim.Tank {
	chassis := sim.Numbered(0)
	chassis.Right, chassis.CentreOfMass = chassis.Left, 0
	tank := sim.New(chassis, 1)
	tank.Lay(ground)
	return tank
}

// trackSpeed lets a second pass, and returns how far the tracks ran in it.
func trackSpeed(tank *sim.Tank) float64 {
	left, right := run(tank)
	tank.Advance(time.Second)
	laterLeft, laterRight := run(tank)
	return (laterLeft - left + laterRight - right) / 2
}

// On MuJoCo a wall takes twice the voltage that a spin does, on wood, carpet and tile alike.
func TestTracksSpinAtAWallUnlessTheGripStallsThem(t *testing.T) {
	free := onGround(sim.Ground{})
	drive(t, free, 0.6, 0.6, time.Second)
	freeSpeed := trackSpeed(free)
	for _, c := range []struct{ grip, leastShare, mostShare float64 }{
		{0.25, 0.62, 0.74}, {0.6, 0.2, 0.34}, {1, 0, 0.03},
	} {
		tank := onGround(sim.Ground{Grip: c.grip})
		tank.Enclose(1, 1)
		tank.Place(hal.Pose{X: 0.7, Y: 0.5})
		drive(t, tank, 0.6, 0.6, 3*time.Second)
		within(t, "share of the free speed", trackSpeed(tank)/freeSpeed, c.leastShare, c.mostShare)
		within(t, "x against the wall", tank.Pose().X, 0.87, 1-0.23/2)
	}
}

// MuJoCo's tank slides 0.32 m on tile, 0.13 on wood and 0.086 on carpet for each radian turned and unit of slope.
func TestASpinSlidesDownhill(t *testing.T) {
	const slope = 3 * degree
	for grip, want := range map[float64]float64{0.25: 0.32, 0.6: 0.13, 0.9: 0.086} {
		tank := onGround(sim.Ground{Grip: grip, Slope: slope})
		// Equal voltages let a slope slow the uphill run of the tracks. Here their travel is held at nothing.
		for range 3000 {
			left, right := run(tank)
			back := hal.Duty(max(-0.2, min(20*(left+right), 0.2)))
			drive(t, tank, -0.8-back, 0.8-back, 10*time.Millisecond)
		}
		at := tank.Pose()
		within(t, "slide", -float64(at.X)/float64(at.Heading)/math.Sin(slope), 0.85*want, 1.25*want)
	}
}

func TestARightAngleShiftsTheMiddleOfATankThatBalancesElsewhere(t *testing.T) {
	end := func(centreOfMass hal.Metres) hal.Pose {
		chassis := sim.Numbered(0)
		chassis.CentreOfMass = centreOfMass
		tank := sim.New(chassis, 1)
		for tank.Pose().Heading < 90*degree {
			drive(t, tank, -0.6, 0.6, 5*time.Millisecond)
		}
		return tank.Pose()
	}
	balanced, tailHeavy := end(0), end(-0.01)
	within(t, "shift along x", tailHeavy.X-balanced.X, -0.0102, -0.0098)
	within(t, "shift along y", tailHeavy.Y-balanced.Y, 0.0098, 0.0102)
}

func TestRampsAndRugsSlowTheTank(t *testing.T) {
	speed := func(strip sim.Strip) (float64, hal.Radians) {
		strip.From, strip.To = 0.15, 5
		tank := onGround(sim.Ground{Strips: []sim.Strip{strip}})
		drive(t, tank, 0.6, 0.6, 2*time.Second)
		rotation, _ := tank.Devices().Gyro.Rotation()
		return trackSpeed(tank), rotation.Tilt
	}
	level, _ := speed(sim.Strip{})
	onRamp, tilt := speed(sim.Strip{Incline: 5 * degree})
	onRug, _ := speed(sim.Strip{Thickness: 0.008, Drag: 0.15})
	within(t, "speed on a ramp", onRamp/level, 0.85, 0.93)
	within(t, "tilt on a ramp", tilt/degree, 4.9, 5.1)
	within(t, "speed on a rug", onRug/level, 0.76, 0.86)
}

// gainedIn is the change of speed that the accelerometer adds up over some time, in its own axes.
func gainedIn(tank *sim.Tank, d time.Duration) (x, y float64) {
	before, _ := tank.Devices().Accelerometer.Acceleration()
	tank.Advance(d)
	after, _ := tank.Devices().Accelerometer.Acceleration()
	return float64(after.GainedX - before.GainedX), float64(after.GainedY - before.GainedY)
}

func TestTheAccelerometerFeelsAWallAndTheVibration(t *testing.T) {
	tank := onGround(sim.Ground{})
	tank.Enclose(1, 1)
	tank.Place(hal.Pose{X: 0.5, Y: 0.5})
	drive(t, tank, 0.6, 0.6, 0)
	var hardest float64
	for range 300 {
		hardest = max(hardest, math.Hypot(gainedIn(tank, 10*time.Millisecond)))
	}
	within(t, "speed lost in the jolt", hardest, 0.19, 0.25)

	tank = onGround(sim.Ground{})
	drive(t, tank, -0.8, 0.8, time.Second)
	samples := make([]float64, 3000)
	for i := range samples {
		x, _ := gainedIn(tank, 10*time.Millisecond)
		samples[i] = x * 100 / 9.81
	}
	within(t, "vibration in a spin, in g", stat.StdDev(samples, nil), 0.11, 0.13)
}

func TestNumberedChassisVaryTheirDelayAndSlidingFriction(t *testing.T) {
	var delays, slidings []float64
	for n := range uint64(300) {
		chassis := sim.Numbered(n)
		delays = append(delays, chassis.Delay.Seconds())
		slidings = append(slidings, float64(chassis.Left.Forward.KS/chassis.Left.Forward.DeadBand))
	}
	within(t, "spread of the delay", stat.StdDev(delays, nil), 0.009, 0.011)
	within(t, "spread of sliding friction", stat.StdDev(slidings, nil), 0.12, 0.14)
}
