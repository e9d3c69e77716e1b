// Package sample holds nine bots that behave like the classic samples of Robocode, by Mathew Nelson and
// Flemming N. Larsen. They are opponents to test against, and short examples of the bot API.
//
// Much of their character comes from handlers that block, during which the main loop stands still.
package sample

import "tankd/bots"

// SittingDuck does nothing at all.
var SittingDuck = bots.Bot{Name: "sittingduck", About: "does nothing at all", Run: func(*bots.Tank) {}}

// All returns the nine samples.
func All() []bots.Bot {
	return []bots.Bot{SittingDuck, Walls, SpinBot, Crazy, Corners, Fire, RamFire, Tracker, TrackFire}
}

// gunTurnTo returns the shortest turn that points the gun along a bearing from the hull.
func gunTurnTo(t *bots.SimpleTank, bearing bots.Angle) bots.Angle {
	return (t.Heading() + bearing - t.GunHeading()).Relative()
}
