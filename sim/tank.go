// Package sim is a tracked chassis in software: DC motors with stiction, skid steering, a battery that sags, noisy
// sensors and solid walls. It knows nothing of the game.
//
// A controller gets at it through [Tank.Devices] alone. Every other method is the world's hand or eye, for tests
// and reports.
package sim

import (
	"math"
	"math/rand/v2"
	"time"

	"tankd/hal"
)

const (
	// step is short beside the quickest motor's time constant of 50 ms.
	step        = 5 * time.Millisecond
	stepSeconds = float64(step) / float64(time.Second)
	// delaySteps is one control period: the time a duty takes to reach the motors.
	delaySteps = 2
	degree     = math.Pi / 180
)

// Tank is a simulated tank. The same chassis, seed and calls always give the same motion.
// It is not safe for concurrent use.
type Tank struct {
	chassis Chassis
	random  *rand.Rand
	now     time.Duration
	stepped time.Duration

	ordered     power
	onItsWay    [delaySteps]power
	left, right track
	battery     battery
	gyro        gyro
	turret      turret

	pose  hal.Pose
	floor floor
	scene scene
	hand  hand
	lidar *lidar
	seed  uint64
}

// New returns a tank at rest at the origin of an endless floor.
func New(chassis Chassis, seed uint64) *Tank {
	random := rand.New(rand.NewPCG(seed, 0x7a4c))
	return &Tank{
		chassis: chassis,
		random:  random,
		seed:    seed,
		scene:   scene{random: rand.New(rand.NewPCG(seed, 0x5ce9e))},
		left:    newTrack(chassis.Left, random),
		right:   newTrack(chassis.Right, random),
		battery: newBattery(chassis.Battery),
		gyro:    newGyro(chassis, random),
	}
}

// Advance lets time pass. The tank moves, and its sensors sample, every 5 ms.
func (t *Tank) Advance(d time.Duration) {
	for t.now += d; t.stepped+step <= t.now; t.stepped += step {
		t.step()
	}
}

func (t *Tank) step() {
	applied := t.onItsWay[0]
	copy(t.onItsWay[:], t.onItsWay[1:])
	t.onItsWay[delaySteps-1] = t.ordered

	t.battery.supply(t.accelerate(applied))
	next := t.rolled()
	if t.hand.holding || t.floor.blocks(t.chassis, t.pose, next) || t.scene.blocks(t.hull(t.pose), t.hull(next)) {
		t.left.speed, t.right.speed, next = 0, 0, t.pose
	}
	t.left.travel += t.left.speed * stepSeconds
	t.right.travel += t.right.speed * stepSeconds
	next = t.hand.carry(next)

	driving := t.left.speed != 0 || t.right.speed != 0
	t.gyro.sample(float64(next.Heading-t.pose.Heading)/stepSeconds, driving, t.random)
	t.turret.slew()
	t.scene.step(&t.floor, t.hull(next))
	if t.lidar != nil {
		t.lidar.sweep(t, next)
	}
	t.pose = next
}

// rolled is where one step of the tracks takes the hull.
func (t *Tank) rolled() hal.Pose {
	left, right := t.left.groundSpeed(), t.right.groundSpeed()
	ahead := (left + right) / 2 * stepSeconds
	turn := (right - left) / (t.chassis.Skid * float64(t.chassis.Spacing)) * stepSeconds
	sin, cos := math.Sincos(float64(t.pose.Heading) + turn/2)
	return hal.Pose{
		X:       t.pose.X + hal.Metres(ahead*cos),
		Y:       t.pose.Y + hal.Metres(ahead*sin),
		Heading: t.pose.Heading + hal.Radians(turn),
	}
}

// Pose is where the tank really is.
func (t *Tank) Pose() hal.Pose { return t.pose }

// Duties is the power last ordered for the tracks, which is 0 once they are halted.
func (t *Tank) Duties() (left, right hal.Duty) { return t.ordered.left, t.ordered.right }
