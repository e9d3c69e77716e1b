package bots

import "tankd/internal/seat"

// Event is any of the events whose priority a bot may change.
//
// An event's figures are those of the Tick in which it arose, which is the one before the present if it had to wait.
// A bearing is measured from the hull's heading, within ±180.
type Event interface{ kind() seat.Kind }

// ScannedRobot is the radar sweeping over another tank.
type ScannedRobot struct {
	Tick     int
	Name     string
	Bearing  Angle
	Distance float64 // centre to centre
	Position Point
	Heading  Angle
	Velocity float64
	Energy   float64
}

// HitByBullet is another tank's bullet hitting this one.
type HitByBullet struct {
	Tick    int
	Name    string // who fired
	Bearing Angle  // where it came from
	Bullet  Bullet
}

// HitWall is this tank running into a wall, which ends its drive.
type HitWall struct {
	Tick    int
	Bearing Angle
}

// HitRobot is a collision with another tank. It ends the drive of the tank at fault.
type HitRobot struct {
	Tick    int
	Name    string
	Bearing Angle
	Energy  float64 // the other tank's, afterwards
	MyFault bool
}

// BulletHit is one of this tank's bullets hitting another tank.
type BulletHit struct {
	Tick   int
	Name   string
	Energy float64 // the victim's, afterwards
	Bullet Bullet
}

// BulletHitBullet is one of this tank's bullets meeting another's, which ends both.
type BulletHitBullet struct {
	Tick          int
	Name          string // who fired the other
	Bullet, Other Bullet
}

// BulletMissed is one of this tank's bullets leaving the field.
type BulletMissed struct {
	Tick   int
	Bullet Bullet
}

// RobotDeath is the death of another tank.
type RobotDeath struct {
	Tick int
	Name string
}

// Status is the start of a tick.
type Status struct{ Tick int }

// Bullet is a shot, as it was at the end of its last step.
type Bullet struct {
	Position Point
	Heading  Angle
	Power    float64
	Fired    int // the tick in which it was ordered, which tells it from its owner's others
}

func (ScannedRobot) kind() seat.Kind    { return seat.ScannedRobot }
func (HitByBullet) kind() seat.Kind     { return seat.HitByBullet }
func (HitWall) kind() seat.Kind         { return seat.HitWall }
func (HitRobot) kind() seat.Kind        { return seat.HitRobot }
func (BulletHit) kind() seat.Kind       { return seat.BulletHit }
func (BulletHitBullet) kind() seat.Kind { return seat.BulletHitBullet }
func (BulletMissed) kind() seat.Kind    { return seat.BulletMissed }
func (RobotDeath) kind() seat.Kind      { return seat.RobotDeath }
func (Status) kind() seat.Kind          { return seat.Status }

func bulletOf(b seat.Bullet) Bullet {
	return Bullet{Point{b.X, b.Y}, Radians(b.Heading), b.Power, b.Fired}
}

func (t *SimpleTank) on(kind seat.Kind, handler func(*queuedEvent)) {
	t.events.handlers[kind] = append(t.events.handlers[kind], handler)
}

// OnScannedRobot adds a handler for sightings, nearest first (priority 10).
//
// Like all handlers it lasts for the round, and runs after any added earlier for the same event. It may give
// blocking commands. While it does, only events of a higher priority are handled, and others expire after two ticks.
func (t *SimpleTank) OnScannedRobot(handler func(ScannedRobot)) {
	t.on(seat.ScannedRobot, func(e *queuedEvent) {
		handler(ScannedRobot{
			Tick: e.tick, Name: e.Name, Bearing: Radians(e.Bearing), Distance: e.Distance,
			Position: Point{e.X, e.Y}, Heading: Radians(e.Heading), Velocity: e.Velocity, Energy: e.Energy,
		})
	})
}

// OnHitByBullet adds a handler for being shot (priority 20).
func (t *SimpleTank) OnHitByBullet(handler func(HitByBullet)) {
	t.on(seat.HitByBullet, func(e *queuedEvent) {
		handler(HitByBullet{e.tick, e.Name, Radians(e.Bearing), bulletOf(e.Theirs)})
	})
}

// OnHitWall adds a handler for running into a wall (priority 30).
func (t *SimpleTank) OnHitWall(handler func(HitWall)) {
	t.on(seat.HitWall, func(e *queuedEvent) { handler(HitWall{e.tick, Radians(e.Bearing)}) })
}

// OnHitRobot adds a handler for collisions, whoever is at fault (priority 40).
func (t *SimpleTank) OnHitRobot(handler func(HitRobot)) {
	t.on(seat.HitRobot, func(e *queuedEvent) {
		handler(HitRobot{e.tick, e.Name, Radians(e.Bearing), e.Energy, e.MyFault})
	})
}

// OnBulletHit adds a handler for shots that hit (priority 50).
func (t *SimpleTank) OnBulletHit(handler func(BulletHit)) {
	t.on(seat.BulletHit, func(e *queuedEvent) {
		handler(BulletHit{e.tick, e.Name, e.Energy, bulletOf(e.Mine)})
	})
}

// OnBulletHitBullet adds a handler for shots that meet another (priority 55).
func (t *SimpleTank) OnBulletHitBullet(handler func(BulletHitBullet)) {
	t.on(seat.BulletHitBullet, func(e *queuedEvent) {
		handler(BulletHitBullet{e.tick, e.Name, bulletOf(e.Mine), bulletOf(e.Theirs)})
	})
}

// OnBulletMissed adds a handler for shots that miss (priority 60).
func (t *SimpleTank) OnBulletMissed(handler func(BulletMissed)) {
	t.on(seat.BulletMissed, func(e *queuedEvent) { handler(BulletMissed{e.tick, bulletOf(e.Mine)}) })
}

// OnRobotDeath adds a handler for the deaths of other tanks (priority 70).
func (t *SimpleTank) OnRobotDeath(handler func(RobotDeath)) {
	t.on(seat.RobotDeath, func(e *queuedEvent) { handler(RobotDeath{e.tick, e.Name}) })
}

// OnDeath adds a handler for this tank's death, which runs after the tick's other events. In it, as in the three
// below, commands have no effect and a blocking one does not return.
func (t *SimpleTank) OnDeath(handler func()) { t.on(seat.Death, func(*queuedEvent) { handler() }) }

// OnWin adds a handler for being the last tank alive.
func (t *SimpleTank) OnWin(handler func()) { t.on(seat.Win, func(*queuedEvent) { handler() }) }

// OnRoundEnded adds a handler for the round being decided, which runs even if this tank died earlier.
func (t *SimpleTank) OnRoundEnded(handler func()) {
	t.on(seat.RoundEnded, func(*queuedEvent) { handler() })
}

// OnBattleEnded adds a handler for the last round being decided.
func (t *SimpleTank) OnBattleEnded(handler func()) {
	t.on(seat.BattleEnded, func(*queuedEvent) { handler() })
}
