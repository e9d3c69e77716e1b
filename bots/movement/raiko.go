package movement

import (
	"math"

	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/internal/overlay"
)

// Raiko is the movement of Jamougha's bot of that name. It holds a distance, bends its path in to pass walls, and
// reverses at random, the more often the nearer the enemy is. The zero value is ready to use.
type Raiko struct{ anticlockwise bool }

// The published account leaves these open. They are tuned for flatness against shots of power 2.
const raikoDistance = 650

var raikoBands = [...]float64{10, 8.5, 7, 6, 6} // for each 160 of distance

// Drive answers a sighting of the enemy.
func (r *Raiko) Drive(t *bots.Tank, enemy bots.Point) {
	us := t.Position()
	distance := max(us.DistanceTo(enemy), rules.TankSize)
	goal, attack := r.destination(t.Field(), us, enemy)

	x := 1.18 * raikoBands[min(int(distance/160), len(raikoBands)-1)] / distance
	headingForEnemy := attack < math.Pi/4 // a wall has bent the path this far in
	if headingForEnemy || t.Rand().Float64() > math.Pow(x, x) {
		r.anticlockwise = !r.anticlockwise
	}
	// The cosine picks forward or back and slows the tank for a sharp turn, and the tangent turns the nearer end.
	bearing := (us.HeadingTo(goal) - t.Heading()).Radians()
	t.SetAhead(100 * math.Cos(bearing))
	t.SetTurnRight(bots.Radians(math.Tan(bearing)))
	overlay.Destination(&t.SimpleTank, goal)
}

// destination also returns the attack angle: the radians between the ways to the enemy and to the destination.
func (r *Raiko) destination(field bots.Field, us, enemy bots.Point) (goal bots.Point, attack float64) {
	const probe, bend = 170, 0.2
	excess := us.DistanceTo(enemy) - raikoDistance
	lean := 0.25
	if math.Abs(excess) > 100 {
		lean = 0.375
	}
	way := 1.0 // turning left of the enemy takes us clockwise round it
	if !r.anticlockwise {
		way = -1
	}
	direct := us.HeadingTo(enemy)
	// The limit of one whole turn is for a field so small that the probe fits nowhere.
	for attack = math.Pi/2 + 0.02 - math.Copysign(lean, excess) - bend; ; attack -= bend {
		goal = us.Project(direct+bots.Radians(way*attack), probe)
		if field.Contains(goal, halfTank) || attack < -2*math.Pi {
			return goal, attack
		}
	}
}
