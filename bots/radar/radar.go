// Package radar holds ways to keep an enemy in sight.
//
// A duelling bot needs only [Track]. [Spin] and [Lock] are for building a radar of your own, and a [Wiper] also
// suits a simple bot.
package radar

import (
	"math"

	"tankd/arena/rules"
	"tankd/bots"
)

// Spin orders the radar to turn without end, which shows every tank in range once in 8 ticks.
func Spin(t *bots.Tank) { t.SetTurnRadarRight(bots.Angle(math.Inf(1))) }

// Lock answers a sighting by ordering twice the turn to it. That carries the beam across the enemy, so the radar
// never stands still and goes blind. It can slip at close range, and then needs a [Spin].
func Lock(t *bots.Tank, e bots.ScannedRobot) {
	t.SetTurnRadarRight(2 * (t.Heading() + e.Bearing - t.RadarHeading()).Relative())
}

// Track takes the radar over for the rest of the round. It spins until it finds an enemy, and then shows that enemy
// in every tick, unless it passes too close for the radar to keep up. Of several in the beam it follows the nearest.
func Track(t *bots.Tank) {
	t.SetAdjustRadarForGunTurn(true)
	lastSeenTick, way := -1, 1.0
	// This order stands unless a sighting follows in the same tick. It searches in the direction of the last turn,
	// where a lost enemy most likely is.
	t.OnStatus(func(bots.Status) { t.SetTurnRadarRight(bots.Angle(way * math.Inf(1))) })
	t.OnScannedRobot(func(e bots.ScannedRobot) {
		if e.Tick == lastSeenTick {
			return
		}
		lastSeenTick = e.Tick
		// Two tanks part by 16 units a tick at most. So the enemy cannot outrun a beam that ends a tank's width
		// past it.
		turn := (t.Position().HeadingTo(e.Position) - t.RadarHeading()).Relative()
		way = math.Copysign(1, float64(turn))
		t.SetTurnRadarRight(turn + bots.Radians(way*math.Atan2(rules.TankSize, e.Distance)))
	})
}
