package seat

// Kind says what an event is about.
type Kind uint8

// The kinds of event. Status and Custom arise in the bot's own seat and never come from the arena.
const (
	ScannedRobot Kind = iota
	HitByBullet
	HitWall
	HitRobot
	BulletHit
	BulletHitBullet
	BulletMissed
	RobotDeath
	Custom
	Status
	Death
	Win
	RoundEnded
	BattleEnded

	Kinds = iota // how many there are
)

var kindNames = [Kinds]string{
	"ScannedRobot", "HitByBullet", "HitWall", "HitRobot", "BulletHit", "BulletHitBullet", "BulletMissed",
	"RobotDeath", "Custom", "Status", "Death", "Win", "RoundEnded", "BattleEnded",
}

// String returns Robocode's name for the event.
func (k Kind) String() string { return kindNames[k] }

// Event is something that happened to a tank. Fields that do not apply to its kind are zero.
type Event struct {
	Kind    Kind
	MyFault bool   // HitRobot
	Name    string // the other tank

	Bearing                           float64 // from the hull: ScannedRobot, HitByBullet, HitWall, HitRobot
	Energy                            float64 // the other tank's: ScannedRobot, HitRobot, BulletHit
	X, Y, Distance, Heading, Velocity float64 // the other tank's: ScannedRobot

	Mine   Bullet // BulletHit, BulletHitBullet, BulletMissed
	Theirs Bullet // HitByBullet, BulletHitBullet
}

// Bullet is a shot in flight.
type Bullet struct {
	X, Y, Heading, Power float64
	Fired                int // the tick in which it was ordered
}
