package bots

import (
	"tankd/arena/rules"
	"tankd/internal/seat"
)

// Ahead drives forward, and returns when the tank has gone the distance or hit something.
// Like every blocking command it takes at least one tick, and handlers run while it lasts.
func (t *SimpleTank) Ahead(distance float64) {
	t.orderDrive(distance)
	t.await(&t.turn.Orders.Distance)
}

// Back is Ahead the other way.
func (t *SimpleTank) Back(distance float64) { t.Ahead(-distance) }

// TurnRight turns the hull, which carries the gun and the radar, and returns when it has turned.
func (t *SimpleTank) TurnRight(by Angle) {
	t.orderTurn(by)
	t.await(&t.turn.Orders.Turn)
}

// TurnLeft is TurnRight the other way.
func (t *SimpleTank) TurnLeft(by Angle) { t.TurnRight(-by) }

// TurnGunRight turns the gun, which carries the radar, and returns when it has turned.
func (t *SimpleTank) TurnGunRight(by Angle) {
	t.orderGunTurn(by)
	t.await(&t.turn.Orders.GunTurn)
}

// TurnGunLeft is TurnGunRight the other way.
func (t *SimpleTank) TurnGunLeft(by Angle) { t.TurnGunRight(-by) }

// TurnRadarRight turns the radar, and returns when it has turned.
func (t *SimpleTank) TurnRadarRight(by Angle) {
	t.orderRadarTurn(by)
	t.await(&t.turn.Orders.RadarTurn)
}

// TurnRadarLeft is TurnRadarRight the other way.
func (t *SimpleTank) TurnRadarLeft(by Angle) { t.TurnRadarRight(-by) }

// Fire shoots with a power from 0.1 to 3, and reports whether it did: a hot gun does not. Either way it takes a tick.
func (t *SimpleTank) Fire(power float64) bool {
	fired := t.orderShot(power)
	t.execute(wait{})
	return fired
}

// DoNothing lets one tick pass.
func (t *SimpleTank) DoNothing() { t.execute(wait{}) }

// Scan takes a tick to look along the radar, which otherwise sees only while something of the tank moves.
// Within a ScannedRobot handler, a new sighting abandons that handler and starts it afresh.
func (t *SimpleTank) Scan() {
	interruptible := t.events.interruptibleAt(t.events.level)
	was := *interruptible
	inScanHandler := t.events.level == t.events.priorities[seat.ScannedRobot]
	*interruptible = was || inScanHandler
	t.turn.Orders.Scan = true
	t.execute(wait{})
	*interruptible = was
}

// Stop puts the drive and all turns aside for Resume, and takes a tick. If the tank is already stopped, what was
// put aside before is kept. As in Robocode a round begins stopped, so its first Stop puts nothing aside.
func (t *SimpleTank) Stop() {
	t.orderStop(false)
	t.execute(wait{})
}

// StopOverwrite is Stop, but always replaces what was put aside.
func (t *SimpleTank) StopOverwrite() {
	t.orderStop(true)
	t.execute(wait{})
}

// Resume takes up what Stop put aside, if the tank is stopped, and takes a tick.
func (t *SimpleTank) Resume() {
	t.orderResume()
	t.execute(wait{})
}

// SetAdjustGunForRobotTurn chooses whether the gun turns back to hold its heading while the hull turns.
func (t *SimpleTank) SetAdjustGunForRobotTurn(adjust bool) { t.turn.Orders.GunFromBody = adjust }

// SetAdjustRadarForGunTurn chooses whether the radar turns back to hold its heading while the gun turns.
// The choice also covers the hull's turns, unless SetAdjustRadarForRobotTurn has been called.
func (t *SimpleTank) SetAdjustRadarForGunTurn(adjust bool) {
	t.turn.Orders.RadarFromGun = adjust
	if !t.radarFromBodyChosen {
		t.turn.Orders.RadarFromBody = adjust
	}
}

// SetAdjustRadarForRobotTurn chooses whether the radar turns back to hold its heading while the hull turns.
func (t *SimpleTank) SetAdjustRadarForRobotTurn(adjust bool) {
	t.turn.Orders.RadarFromBody = adjust
	t.radarFromBodyChosen = true
}

func (t *SimpleTank) orderDrive(distance float64) {
	distance = number(distance, "a distance")
	if t.Energy() != 0 {
		t.turn.Orders.Distance = distance
	}
}

func (t *SimpleTank) orderTurn(by Angle) {
	degrees := number(by, "a turn")
	if t.Energy() != 0 {
		t.turn.Orders.Turn = rules.Radians(degrees)
	}
}

func (t *SimpleTank) orderGunTurn(by Angle) {
	t.turn.Orders.GunTurn = rules.Radians(number(by, "a turn of the gun"))
}

func (t *SimpleTank) orderRadarTurn(by Angle) {
	t.turn.Orders.RadarTurn = rules.Radians(number(by, "a turn of the radar"))
}

func (t *SimpleTank) orderShot(power float64) bool {
	power = number(power, "a shot's power")
	if t.GunHeat() > 0 || t.Energy() == 0 {
		return false
	}
	o, last := &t.turn.Orders, &t.events.current
	o.Fire = min(t.Energy(), max(rules.MinPower, min(power, rules.MaxPower)))
	// The arena's aim assist needs to know whether the shot answers a sighting of this tick.
	o.Sighted = last.Kind == seat.ScannedRobot && last.tick == t.turn.Tick
	o.SightedBearing = last.Bearing
	return true
}

// movement is the orders that Stop puts aside.
type movement struct{ distance, turn, gunTurn, radarTurn float64 }

func (m movement) order(o *seat.Orders) {
	o.Distance, o.Turn, o.GunTurn, o.RadarTurn = m.distance, m.turn, m.gunTurn, m.radarTurn
}

func (t *SimpleTank) orderStop(overwrite bool) {
	o := &t.turn.Orders
	if overwrite || !t.stopped {
		t.player.saved = movement{o.Distance, o.Turn, o.GunTurn, o.RadarTurn}
	}
	t.stopped = true
	movement{}.order(o)
}

func (t *SimpleTank) orderResume() {
	if t.stopped {
		t.stopped = false
		t.player.saved.order(&t.turn.Orders)
	}
}
