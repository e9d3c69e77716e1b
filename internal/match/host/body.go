package host

import (
	"math"
	"slices"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/internal/match/protocol"
)

// remoteBody is the [arena.Body] of a remote seat. It never waits: it predicts from the tank's last report.
type remoteBody struct {
	*remoteSeat
	protocol.Chassis
	// reach is the sum of the distance to the hull's corner, the distance to stop from top speed, and the leash.
	// It is in game units.
	reach float64
	// allowance is the uncertainty at which the tank is lost. raisedAllowance takes its place if it is larger.
	allowance, raisedAllowance float64

	mark, start arena.Pose
	// at is where the plans have the tank.
	at    arena.Pose
	alive bool
	// placed says that a person has put the tank down and armed it, and that it has not stopped since.
	placed bool

	last protocol.Body
	next *arena.Plan
	sent []sentPlan // those that the last report does not cover
}

type sentPlan struct {
	seq uint64
	arena.Plan
}

// Place has nothing to do, since the host has brought the tank to its start already.
func (c *remoteBody) Place(start arena.Pose) error {
	c.at = start
	return nil
}

func (c *remoteBody) Follow(plan arena.Plan) {
	c.at = plan.To
	if c.out == nil {
		c.next = &plan
	}
}

func (c *remoteBody) Await() (arena.Report, error) {
	expected := c.expected()
	// The arena is about to pull the plan, and the room must hold wherever that leaves it.
	pull := max(0, apart(c.at, expected)-c.last.Leash)
	return arena.Report{
		Pose: expected, Leash: arena.Leash{Distance: c.last.Leash, Angle: c.last.LeashAngle},
		Sensors: arena.Sensors(c.last.Sensors), Room: c.room() + pull,
	}, nil
}

// expected is where the tank will be once it has driven every plan so far, if it stays as far off as it last was.
func (c *remoteBody) expected() arena.Pose {
	p := arena.Pose(c.last.Pose)
	add := func(plan *arena.Plan) {
		p.X = p.X + plan.To.X - plan.From.X
		p.Y = p.Y + plan.To.Y - plan.From.Y
		p.Heading = rules.Absolute(p.Heading + plan.To.Heading - plan.From.Heading)
	}
	for i := range c.sent {
		add(&c.sent[i].Plan)
	}
	if c.next != nil {
		add(c.next)
	}
	return p
}

// room is the radius round the plan that holds the whole hull, whether the tank drives all the plans that it has been
// sent, or none, or loses its power on the way.
func (c *remoteBody) room() float64 {
	stray := max(apart(c.at, arena.Pose(c.last.Pose)), apart(c.at, c.expected()))
	for _, plan := range c.sent {
		stray = max(stray, apart(c.at, plan.To))
	}
	return c.reach + c.last.Uncertainty + stray
}

func (c *remoteBody) lost() bool {
	return c.out == nil && c.last.Uncertainty > max(c.allowance, c.raisedAllowance)
}

// complete adds what the tank needs to a call.
func (c *remoteBody) complete(call *protocol.Call) {
	if c.next != nil {
		call.Plan = protocol.PlanOf(*c.next)
		c.sent = append(c.sent, sentPlan{call.Seq, *c.next})
		c.next = nil
	}
	if !c.Simulated {
		return
	}
	for _, other := range c.ref.tanks {
		if other != c && other.last.Truth != nil {
			call.Others = append(call.Others, other.outline())
		}
	}
}

func (c *remoteBody) takeReport() {
	c.ref.mu.Lock()
	if c.report != nil {
		if c.report.BatteryChanges > c.last.BatteryChanges {
			c.stats.PutBack++
		}
		c.last = *c.report
		c.report = nil
	}
	c.ref.mu.Unlock()
	c.sent = slices.DeleteFunc(c.sent, func(p sentPlan) bool { return p.seq <= c.last.Done })
}

func apart(a, b arena.Pose) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }
