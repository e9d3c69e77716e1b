package host

import (
	"math"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/internal/match/protocol"
)

// berth is kept beyond the rooms when a way is chosen, in game units: a room grows by two ticks' drive at speed, and
// by the drift on the way.
const berth = 3 * rules.MaxVelocity

// nextStart draws a start that the tank can reach in a straight line. One that is hemmed in stays where it is.
func (h *host) nextStart(c *chassis) arena.Pose {
	const attempts = 200
	field := h.scale.Field
	for range attempts {
		p := arena.Pose{
			X:       rules.TankSize + h.starts.Float64()*(field.Width-2*rules.TankSize),
			Y:       rules.TankSize + h.starts.Float64()*(field.Height-2*rules.TankSize),
			Heading: h.starts.Float64() * 2 * math.Pi,
		}
		if h.hasRoom(c, p) && h.clearWay(c, c.at, p) {
			return p
		}
	}
	return c.at
}

func (h *host) hasRoom(c *chassis, at arena.Pose) bool {
	for _, other := range h.tanks {
		if other != c && apart(at, other.at) < max(c.room()+other.room()+berth, 2*rules.TankSize) {
			return false
		}
	}
	return true
}

func (h *host) clearWay(c *chassis, from, to arena.Pose) bool {
	return h.passes(c, from, to, berth)
}

// passes reports whether a straight drive keeps out of every other tank's room, or at least only leads out of it.
func (h *host) passes(c *chassis, from, to arena.Pose, spare float64) bool {
	dx, dy := to.X-from.X, to.Y-from.Y
	for _, other := range h.tanks {
		towards := (other.at.X-from.X)*dx + (other.at.Y-from.Y)*dy
		if other == c || towards <= 0 {
			continue
		}
		share := min(1, towards/(dx*dx+dy*dy))
		if apart(other.at, arena.Pose{X: from.X + share*dx, Y: from.Y + share*dy}) < c.room()+other.room()+spare {
			return false
		}
	}
	return true
}

// travel drives one tank to a pose while the others stand. It goes a tick at a time, as in a round, so it stops as
// soon if the host is lost. A tank that is held up, or loses its bearings, or finds another in its way, stops short.
func (h *host) travel(c *chassis, to arena.Pose) {
	h.request(c.name + " is driving into position.")
	c.settle()
	distance := apart(c.at, to)
	turn := rules.Relative(math.Atan2(to.X-c.at.X, to.Y-c.at.Y) - c.at.Heading)
	// Every degree turned adds to the gyro's error, so the tank reverses if that is the shorter turn.
	if math.Abs(turn) > math.Pi/2 {
		turn, distance = rules.Relative(turn+math.Pi), -distance
	}
	h.pace.Restart()
	c.missed = 0
	if math.Abs(distance) < h.scale.Leash.Distance/2 || c.turnBy(turn) && c.driveBy(distance) {
		c.turnBy(rules.Relative(to.Heading - c.at.Heading))
	}
	h.rest(c)
	c.settle()
	h.measureTruth()
}

// settle takes a tank that is at rest to be where it is measured to be, if that is beyond the leash.
func (c *chassis) settle() {
	measured, field := arena.Pose(c.last.Pose), c.h.scale.Field
	if c.out == nil && (apart(c.at, measured) > c.last.Leash || math.Abs(rules.Relative(c.at.Heading-measured.Heading)) > c.last.LeashAngle) {
		const half = rules.TankSize / 2
		c.at = arena.Pose{X: max(half, min(measured.X, field.Width-half)), Y: max(half, min(measured.Y, field.Height-half)), Heading: measured.Heading}
	}
}

func (c *chassis) turnBy(turn float64) bool {
	for turn != 0 {
		step := max(-rules.MaxTurnRate, min(turn, rules.MaxTurnRate))
		turn -= step
		if !c.step(arena.Pose{X: c.at.X, Y: c.at.Y, Heading: rules.Absolute(c.at.Heading + step)}, 0) {
			return false
		}
	}
	return true
}

func (c *chassis) driveBy(distance float64) bool {
	const arrived = 1e-6
	sin, cos := math.Sincos(c.at.Heading)
	for velocity := 0.0; math.Abs(distance) > arrived; distance -= velocity {
		velocity = rules.NextVelocity(velocity, distance, rules.MaxVelocity)
		if !c.step(arena.Pose{X: c.at.X + velocity*sin, Y: c.at.Y + velocity*cos, Heading: c.at.Heading}, velocity) {
			return false
		}
	}
	return true
}

// step drives one tick, unless there is a reason not to.
func (c *chassis) step(to arena.Pose, velocity float64) bool {
	h := c.h
	heldUp := apart(c.at, c.expected()) > 3*h.scale.Leash.Distance
	if c.out != nil || h.ctx.Err() != nil || heldUp || c.lost() || !h.passes(c, c.at, to, 0) {
		return false
	}
	c.Follow(arena.Plan{From: c.at, To: to, Velocity: velocity})
	c.ask(protocol.Call{})
	c.collect()
	h.measureTruth()
	h.show()
	h.pace.Wait(h.ctx)
	return true
}
