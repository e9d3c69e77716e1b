package arena

import (
	"fmt"
	"math"

	"tankd/arena/rules"
	"tankd/internal/seat"
)

// A Body carries out what the rules plan for a tank, and reports where that really took it.
//
// Each turn, once every tank has moved by the rules, the arena calls Follow on the body of every living tank and
// then Await on each, so that several can drive at once. An error ends the battle.
type Body interface {
	// Place puts the body at rest on its start, before each round.
	Place(Pose) error
	// Follow starts the body on one tick's plan, and returns at once.
	Follow(Plan)
	// Await returns when that tick is over.
	Await() (Report, error)
}

// Plan is one tick of a tank's movement.
type Plan struct {
	From, To Pose
	Velocity float64 // signed, at To
	Gun      float64 // from the hull, within ±π
	Fired    bool    // a shot left as the tick began
	Impact   float64 // the speed lost by hitting a wall or ramming, or 0
}

// Report is a body's answer to a plan.
type Report struct {
	Pose    Pose // as measured
	Leash   Leash
	Sensors Sensors
	// Room is for bodies that share a floor: the radius round the tank that its hull may reach into before it has
	// stopped. Two tanks that both claim room ram each other where their circles meet, and a dead one stays in the way.
	Room float64
	// Objects are for the tank to hunt. The arena does not keep the slice.
	Objects []Object
	// Obstacle is what the body stopped short of in this tick, or nil. Its bot gets a collision event.
	Obstacle *Obstacle
}

// Leash is how far the measured pose may be from the planned one before the plan is pulled after it.
// Within it a bot sees the exact figures of the rules, free of sensor noise.
type Leash struct{ Distance, Angle float64 }

// Sensors holds the raw readings that a body offers its bot.
type Sensors = seat.Sensors

func (g *game) driveBodies() error {
	for _, t := range g.driven {
		if !t.dead {
			t.entrant.Body.Follow(Plan{
				From: t.before.Pose, To: t.Pose, Velocity: t.Velocity,
				Gun: rules.Relative(t.GunHeading - t.Heading), Fired: t.fired != 0, Impact: t.impact,
			})
		}
	}
	for _, t := range g.driven {
		if t.dead {
			continue
		}
		report, err := t.entrant.Body.Await()
		if err == nil {
			err = report.check()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		t.Measured = report.Pose
		t.Sensors = report.Sensors
		t.room = report.Room
		g.pullPosition(t, report.Leash.Distance)
		t.pullHeading(report.Leash.Angle)
		g.sense(t, report.Objects)
		if report.Obstacle != nil {
			t.stopShort(report.Obstacle)
		}
	}
	return nil
}

func (r *Report) check() error {
	for _, o := range r.Objects {
		if o.ID <= 0 || !finite(o.X+o.Y+o.Heading+o.Velocity) {
			return fmt.Errorf("its body reported the impossible object %+v", o)
		}
	}
	if r.Obstacle != nil && !finite(r.Obstacle.Bearing) {
		return fmt.Errorf("its body reported the impossible obstacle %+v", *r.Obstacle)
	}
	poseIsFinite := finite(square(r.Pose.X, r.Pose.Y) + r.Pose.Heading)
	sizesAreValid := r.Leash.Distance >= 0 && r.Leash.Angle >= 0 && r.Room >= 0
	if poseIsFinite && sizesAreValid {
		return nil
	}
	return fmt.Errorf("its body reported the impossible pose %+v, leash %+v or room %g", r.Pose, r.Leash, r.Room)
}

// pullPosition drags the plan after the tank until the leash is just taut, or a wall or another tank is in the way.
func (g *game) pullPosition(t *tank, leash float64) {
	dx, dy := t.Measured.X-t.X, t.Measured.Y-t.Y
	gap := math.Sqrt(square(dx, dy))
	if gap <= leash {
		return
	}
	share := 1 - leash/gap
	x, y := g.Field.clamp(t.X+float64(share*dx), t.Y+float64(share*dy))
	x, y = g.shortOfTanks(t, x, y)
	ahead := towards(t.Heading)
	correct(&t.Orders.Distance, float64((x-t.X)*ahead.x)+float64((y-t.Y)*ahead.y))
	t.moveTo(x, y)
}

// shortOfTanks returns (x, y) if the tank has room there, or else the place on the way there at which it runs out.
func (g *game) shortOfTanks(t *tank, x, y float64) (float64, float64) {
	if g.hasRoom(t, x, y) {
		return x, y
	}
	const halvings = 16 // to a fiftieth of a unit, even from across the field
	freeX, freeY := t.X, t.Y
	for range halvings {
		midX, midY := (freeX+x)/2, (freeY+y)/2
		if g.hasRoom(t, midX, midY) {
			freeX, freeY = midX, midY
		} else {
			x, y = midX, midY
		}
	}
	return freeX, freeY
}

// hasRoom reports whether the tank could be at (x, y). The rules let tanks that pass each other overlap,
// and then it may be anywhere that is no closer.
func (g *game) hasRoom(t *tank, x, y float64) bool {
	here, there := boxAt(t.X, t.Y), boxAt(x, y)
	for _, other := range g.living {
		theirs := boxAt(other.X, other.Y)
		if other == t || other.dead || !there.overlaps(theirs) {
			continue
		}
		closer := square(other.X-x, other.Y-y) < square(other.X-t.X, other.Y-t.Y)
		if closer || !here.overlaps(theirs) {
			return false
		}
	}
	return true
}

// pullHeading turns the planned hull, and with it the gun and radar, until the leash is just taut.
func (t *tank) pullHeading(leash float64) {
	off := rules.Relative(t.Measured.Heading - t.Heading)
	pull := off - limit(off, leash)
	if pull == 0 {
		return
	}
	t.Heading = rules.Absolute(t.Heading + pull)
	t.GunHeading = rules.Absolute(t.GunHeading + pull)
	t.RadarHeading = rules.Absolute(t.RadarHeading + pull)
	o := &t.Orders
	correct(&o.Turn, pull)
	if o.GunFromBody {
		correct(&o.GunTurn, pull)
	}
	if o.RadarFromBody {
		correct(&o.RadarTurn, pull)
	}
}

// correct counts a pull as progress on an order, so that the order keeps its goal. A finished order stays finished.
// If every pull reopened it, a blocking command would never end.
func correct(order *float64, pull float64) {
	if *order != 0 {
		*order -= pull
	}
}
