// Package movement holds ways for an advanced bot to drive in a duel.
//
// An [Orbit] and [Raiko] circle the enemy and reverse at random, which leaves a gun little to learn. A [Surfer]
// learns where the enemy aims, and is elsewhere. Each is for one round, and needs a radar that stays on the enemy.
// Each draws where it is going.
package movement

import (
	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/internal/overlay"
)

const halfTank = rules.TankSize / 2

// GoTo orders a drive to a point, led by whichever end of the tank is nearer to facing it. Call it in every tick
// until the tank is there. It sets the speed limit.
func GoTo(t *bots.Tank, goal bots.Point) {
	// With more of a turn than this to go, driving on would swing wide of the goal.
	const sharpTurn = 33
	turn, sign := backAsFront(t.Position().HeadingTo(goal) - t.Heading())
	overlay.Destination(&t.SimpleTank, goal)
	t.SetTurnRight(turn)
	t.SetAhead(sign * t.Position().DistanceTo(goal))
	if t.TurnRemaining().Abs() > sharpTurn {
		t.SetMaxVelocity(0)
	} else {
		t.SetMaxVelocity(rules.MaxVelocity)
	}
}

// backAsFront returns the smaller turn that lines the hull up with a bearing, and the sign of the drive along it.
func backAsFront(bearing bots.Angle) (turn bots.Angle, sign float64) {
	turn = bearing.Relative()
	if turn.Abs() > 90 {
		return (turn + 180).Relative(), -1
	}
	return turn, 1
}
