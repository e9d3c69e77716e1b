package control

import "tankd/hal"

// Room is how far the tank may go each way before it is too close to something. The zero value sets no limit.
type Room struct {
	Limited       bool
	Ahead, Behind hal.Metres
	Left, Right   hal.Radians
}

func (r *Room) finite() bool {
	return !r.Limited || finite(float64(r.Ahead), float64(r.Behind), float64(r.Left), float64(r.Right))
}

// Way is one of the ways that a tank can move. The zero value is none of them.
type Way uint8

// A tank drives Ahead or Behind, and turns Left or Right.
const (
	Ahead Way = iota + 1
	Behind
	Left
	Right
)

// A way that has closed opens again only with this much more room than it had then. That is several times a lidar's
// scatter, so that noise does not inch the tank up to a thing.
const spareDistance, spareAngle = 0.04, 5 * degree

// path withholds the power that would drive the tank into something. That is no fault: the other ways stay open.
type path struct {
	// stopping is the time for which a tank would have to keep its speed to go as far as it does in braking.
	stopping float64
	room     Room
	// opensAt is the room that each way needs to open again, or 0 while it is open.
	opensAt [Right + 1]float64
	blocked Way
}

func newPath(model Model) path {
	// At duty 0, back EMF alone stops a tank within its speed times its time constant, and friction only helps.
	// The time constant of a tank that has not been calibrated may be far longer than its model's.
	return path{stopping: model.timeConstant()*(1+4*model.Doubt.Motors) + (model.Delay + 2*Period).Seconds()}
}

func (p *path) limit(left, right hal.Duty, speed, turnRate float64) (hal.Duty, hal.Duty) {
	p.blocked = 0
	if !p.room.Limited {
		clear(p.opensAt[:])
		return left, right
	}
	duty := sides{float64(left), float64(right)}
	ahead, turn := duty.ahead(), duty.turn()
	turn = p.toward(Left, turn, turnRate, float64(p.room.Left), spareAngle)
	turn = -p.toward(Right, -turn, -turnRate, float64(p.room.Right), spareAngle)
	ahead = p.toward(Ahead, ahead, speed, float64(p.room.Ahead), spareDistance)
	ahead = -p.toward(Behind, -ahead, -speed, float64(p.room.Behind), spareDistance)
	if p.blocked == 0 {
		return left, right
	}
	duty = mix(ahead, turn)
	return hal.Duty(duty.left), hal.Duty(duty.right)
}

// toward returns the duty that is allowed one way, where duty and speed are positive.
func (p *path) toward(way Way, duty, speed, room, spare float64) float64 {
	needed := max(0, speed) * p.stopping
	switch {
	case room > max(needed, p.opensAt[way]):
		p.opensAt[way] = 0
	case p.opensAt[way] == 0:
		p.opensAt[way] = max(0, room) + spare
	}
	if p.opensAt[way] != 0 && duty > 0 {
		p.blocked = way
		return 0
	}
	return duty
}
