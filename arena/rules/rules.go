// Package rules holds the constants and formulas of Robocode 1.9.3.9, for the arena and for bots that predict it.
//
// Distances are in game units, time is in ticks, and angles are in radians clockwise from north.
//
// Several rules test for exactly zero, so rounding decides on which tick a turn ends or a gun is cool. Products are
// therefore written float64(x*y), which stops the compiler from fusing them with an addition, as it would on a Pi.
package rules

import "math"

// A tank and its movement.
const (
	// TankSize is the side of the square, never rotated, that a tank is to walls, bullets, radar and other tanks.
	TankSize = 36.0

	MaxVelocity  = 8.0
	Acceleration = 1.0
	Deceleration = 2.0

	MaxTurnRate   = 0.17453292519943295 // 10° a tick, at a standstill
	GunTurnRate   = 0.3490658503988659  // 20° a tick
	RadarTurnRate = 0.7853981633974483  // 45° a tick

	RadarRange = 1200.0
)

// Energy and the gun.
const (
	StartEnergy  = 100.0
	StartGunHeat = 3.0
	GunCooling   = 0.1 // a tick
	MinPower     = 0.1
	MaxPower     = 3.0
	RamDamage    = 0.6 // to both tanks
)

// TurnRate is the most that a hull can turn in one tick at a velocity: 10° less 0.75° for each unit of speed.
func TurnRate(velocity float64) float64 {
	return float64((0.4 + float64(0.6*(1-math.Abs(velocity)/MaxVelocity))) * MaxTurnRate)
}

// NextVelocity is the velocity, one tick on, of a tank that has a signed distance still to drive and a speed limit.
func NextVelocity(velocity, distance, limit float64) float64 {
	if distance < 0 {
		return -nextVelocity(-velocity, -distance, limit)
	}
	return nextVelocity(velocity, distance, limit)
}

func nextVelocity(velocity, distance, goal float64) float64 {
	const topSpeedStopsWithin = 20
	if distance < topSpeedStopsWithin {
		goal = min(goal, stoppableSpeed(distance))
	}
	switch {
	case velocity == goal:
		return goal
	case velocity >= 0:
		return max(velocity-Deceleration, min(goal, velocity+Acceleration))
	}
	// Passing through zero, the tank brakes for part of the tick and accelerates for the rest.
	braking := -velocity / Deceleration
	return min(goal, velocity+(float64(Deceleration*min(1, braking))+max(0, 1-braking)))
}

// stoppableSpeed is the fastest speed from which a tank can still stop within a distance.
func stoppableSpeed(distance float64) float64 {
	if distance < Deceleration {
		return distance
	}
	ticks := math.Ceil((math.Sqrt(float64(4*distance)+1) - 1) / 2)
	return float64(2*(ticks-1)) + (distance-float64(ticks*(ticks-1)))/ticks
}

// BrakingDistance is how far a tank at a velocity still goes if it brakes from the next tick on.
func BrakingDistance(velocity float64) float64 {
	distance := 0.0
	for speed := math.Abs(velocity) - Deceleration; speed > 0; speed -= Deceleration {
		distance += speed
	}
	return distance
}

// BulletSpeed is how far a bullet of a power flies each tick.
func BulletSpeed(power float64) float64 { return 20 - float64(3*power) }

// BulletDamage is the energy that a bullet of a power takes from its victim.
func BulletDamage(power float64) float64 { return float64(4*power) + float64(2*max(power-1, 0)) }

// BulletReward is the energy that a hit returns to the tank that fired it.
func BulletReward(power float64) float64 { return float64(3 * power) }

// GunHeat is the heat that a shot of a power adds. A gun fires only at a heat of 0.
func GunHeat(power float64) float64 { return 1 + power/5 }

// WallDamage is the energy that an advanced bot loses by hitting a wall at a velocity.
func WallDamage(velocity float64) float64 { return max(float64(math.Abs(velocity)/2)-1, 0) }
