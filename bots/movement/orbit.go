package movement

import (
	"tankd/arena/rules"
	"tankd/bots"
)

// Wall is what an [Orbit] does when a wall is in its way. The variants are from RoboWiki's discussion of
// RandomMovementBot.
type Wall int

// The wall variants.
const (
	Follow           Wall = iota // shrink the orbit until it fits (PEZ)
	Bounce                       // reverse (Axe's Musashi)
	FollowThenBounce             // shrink by up to a fifth, and reverse beyond that (PEZ's Tityus)
	BounceClosingIn              // reverse if following would head within 30° of the enemy (Axe)
	BounceNear                   // reverse if following would come within 250 of the enemy (Jamougha)
)

const (
	orbitStep    = 0.2 // radians
	orbitDrift   = 1.1 // each waypoint is this much farther out, if there is room
	orbitMargin  = 25
	cornerRadius = 37.5
)

// Orbit is the movement of PEZ's RandomMovementBot: it circles the enemy, drifting outward, and reverses at random.
// The zero value starts clockwise and follows walls.
type Orbit struct {
	Wall Wall

	anticlockwise bool
}

// Drive answers a sighting of the enemy. It first reverses with a chance from 0 to 1, which may be a constant or
// come from [Flattener].
func (o *Orbit) Drive(t *bots.Tank, enemy bots.Point, chance float64) {
	if t.Rand().Float64() < chance {
		o.anticlockwise = !o.anticlockwise
	}
	GoTo(t, o.next(t.Field(), t.Position(), enemy))
}

func (o *Orbit) next(field bots.Field, us, enemy bots.Point) bots.Point {
	goal, scale := waypoint(field, us, enemy, o.anticlockwise)
	if !o.Wall.bounces(us, enemy, goal, scale) {
		return goal
	}
	// In a corner both ways are blocked, and bouncing between them would leave the tank standing.
	back, backScale := waypoint(field, us, enemy, !o.anticlockwise)
	if o.Wall.bounces(us, enemy, back, backScale) {
		return goal
	}
	o.anticlockwise = !o.anticlockwise
	return back
}

// waypoint is one step round the enemy, as far out as is safe. Scale is its distance from the enemy as a share of ours.
func waypoint(field bots.Field, us, enemy bots.Point, anticlockwise bool) (p bots.Point, scale float64) {
	step := bots.Radians(orbitStep)
	if anticlockwise {
		step = -step
	}
	distance, heading := enemy.DistanceTo(us), enemy.HeadingTo(us)+step
	for k := range 100 {
		scale = orbitDrift - float64(k)/100
		p = enemy.Project(heading, distance*scale)
		if safe(field, p) {
			break
		}
	}
	return p, scale
}

// safe reports whether a point is on the field less its margin, with the corners rounded off.
func safe(field bots.Field, p bots.Point) bool {
	return p.DistanceTo(field.Clamp(p, orbitMargin+cornerRadius)) <= cornerRadius
}

func (w Wall) bounces(us, enemy, goal bots.Point, scale float64) bool {
	const leastScale, leastAngle, leastDistance = 0.8, 30, 250
	if scale >= 1 { // the orbit fits without shrinking
		return false
	}
	switch w {
	case Bounce:
		return true
	case FollowThenBounce:
		return scale < leastScale
	case BounceClosingIn:
		return (us.HeadingTo(goal) - us.HeadingTo(enemy)).Relative().Abs() < leastAngle
	case BounceNear:
		return goal.DistanceTo(enemy) < leastDistance
	}
	return false
}

// Flattener returns a chance of reversing in a tick that spreads an [Orbit] evenly over the guess factors of an
// enemy at a distance, firing with a power.
func Flattener(distance, power float64) float64 {
	// Measured against a guess-factor gun: it pays to reverse two or three times in a bullet's flight, the more the
	// faster the bullet. Beyond the limit the tank would never get up speed.
	const reversalsPerSpeed, most = 0.17, 0.12
	speed := rules.BulletSpeed(power)
	return min(reversalsPerSpeed*speed/(distance/speed), most)
}
