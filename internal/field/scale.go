// Package field lays the game's field on the floor. It is the one place where the game's units meet SI.
package field

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/control"
	"tankd/hal"
	"tankd/internal/config"
	"tankd/internal/quantity"
)

const (
	// The rules may take this much of the tank's power. The rest is for correcting errors.
	powerShare = 0.8
	// A tick has to hold enough control steps for the tank to answer within it.
	shortestTick, longestTick = 10 * control.Period, 10 * time.Second
	leastAllowance            = 0.05
)

// Scale lays the game's field on the floor, in its middle, and converts between the two.
//
// The floor's origin is its corner at the field's bottom left, with X along the field's width.
type Scale struct {
	Field arena.Field
	Unit  hal.Metres
	Tick  time.Duration
	// Mark is where a real tank starts.
	Mark  arena.Pose
	Leash arena.Leash
	// Allowance is how wrong the tank may be about its position without touching a real wall.
	Allowance hal.Metres

	originX, originY hal.Metres
}

// NewScale derives the unit and the tick where the configuration leaves them open. No track goes faster than
// speedLimit, which may be infinite. Its errors are faults of the configuration.
func NewScale(c config.Config, model control.Model, speedLimit hal.MetresPerSecond) (Scale, error) {
	s := laidOut(c)
	if largest := largestUnit(c); s.Unit > largest*1.0001 {
		return Scale{}, c.Errorf("field.unit", "at %v the field does not fit inside the floor's margin: "+
			"use %v at most, or a larger floor", c.Field.Unit, quantity.Length(largest))
	}
	if s.Allowance < leastAllowance {
		return Scale{}, c.Errorf("floor.margin", "%v would let this tank touch the walls: %s",
			c.Floor.Margin, marginAdvice(c, model))
	}
	err := s.chooseTick(c, model, speedLimit)
	return s, err
}

// Mark is where the tank starts on the configured floor. It can be had before the tank's model is known.
func Mark(c config.Config) hal.Pose {
	s := laidOut(c)
	return s.OnFloor(s.Mark)
}

func largestUnit(c config.Config) hal.Metres {
	floor, field := c.Floor, c.Field
	width, height := float64(floor.Width-2*floor.Margin), float64(floor.Height-2*floor.Margin)
	return hal.Metres(min(width/field.Width, height/field.Height))
}

// laidOut is a scale without its tick, and unchecked.
func laidOut(c config.Config) Scale {
	floor, field := c.Floor, c.Field
	unit := cmp.Or(float64(field.Unit), float64(largestUnit(c)))
	s := Scale{
		Field: arena.Field{Width: field.Width, Height: field.Height}, Unit: hal.Metres(unit),
		Mark:    arena.Pose{X: field.MarkX, Y: field.MarkY, Heading: rules.Absolute(float64(field.MarkHeading))},
		Leash:   arena.Leash{Distance: field.Leash, Angle: float64(field.LeashAngle)},
		originX: hal.Metres(float64(floor.Width)-field.Width*unit) / 2,
		originY: hal.Metres(float64(floor.Height)-field.Height*unit) / 2,
	}
	// The real hull's corners reach past the game's box, and it overshoots the plan by a leash and a tick when the
	// rules stop it dead.
	overhang := math.Hypot(float64(c.Tank.Length), float64(c.Tank.Width))/2 - rules.TankSize/2*unit
	s.Allowance = min(s.originX, s.originY) - hal.Metres(overhang+(field.Leash+rules.MaxVelocity)*unit)
	return s
}

func (s *Scale) chooseTick(c config.Config, model control.Model, speedLimit hal.MetresPerSecond) error {
	if c.IsSet("field.tick") {
		s.Tick = max(control.Period, c.Field.Tick.Std().Round(control.Period))
		if s.topSpeed() > speedLimit {
			return c.Errorf("field.tick", "at %v the tank would do %v, "+
				"and until it is calibrated its limit is %v: run tankd calibrate, or lengthen the tick",
				c.Field.Tick, quantity.Speed(s.topSpeed()), quantity.Speed(speedLimit))
		}
		return nil
	}
	for s.Tick = shortestTick; s.Tick <= longestTick; s.Tick += control.Period {
		if s.topSpeed() <= speedLimit && s.hardestDuty(model) <= powerShare {
			return nil
		}
	}
	return c.Errorf("field.tick", "this tank cannot keep to the rules at any tick, "+
		"since turning takes nearly all its power: charge the battery, try a smoother floor, or set the tick yourself")
}

func (s *Scale) topSpeed() hal.MetresPerSecond {
	return hal.MetresPerSecond(rules.MaxVelocity * float64(s.Unit) / s.Tick.Seconds())
}

// hardestDuty is the most that the rules can ask: to gain speed while swinging from a full turn one way to a full
// turn the other, within one tick.
func (s *Scale) hardestDuty(model control.Model) hal.Duty {
	var hardest hal.Duty
	perTick := hal.MetresPerSecond(float64(s.Unit) / s.Tick.Seconds())
	for velocity := 0.0; velocity <= rules.MaxVelocity; velocity++ {
		turnRate := hal.RadiansPerSecond(rules.TurnRate(velocity) / s.Tick.Seconds())
		hardest = max(hardest, model.Duty(control.Demand{
			Speed: hal.MetresPerSecond(velocity) * perTick, TurnRate: turnRate,
			SpeedChange: rules.Acceleration * perTick, TurnRateChange: 2 * turnRate, In: s.Tick,
		}))
	}
	return hardest
}

// OnFloor converts a pose from the game's units.
func (s *Scale) OnFloor(p arena.Pose) hal.Pose {
	return hal.Pose{
		X:       s.originX + hal.Metres(p.X)*s.Unit,
		Y:       s.originY + hal.Metres(p.Y)*s.Unit,
		Heading: hal.Radians(math.Pi/2 - p.Heading),
	}
}

// InGame converts a pose to the game's units.
func (s *Scale) InGame(p hal.Pose) arena.Pose {
	return arena.Pose{
		X:       float64((p.X - s.originX) / s.Unit),
		Y:       float64((p.Y - s.originY) / s.Unit),
		Heading: rules.Absolute(math.Pi/2 - float64(p.Heading)),
	}
}

// Outside is how far a tank's centre is beyond the places where the rules allow it, or 0.
func (s *Scale) Outside(p hal.Pose) hal.Metres {
	const half = rules.TankSize / 2
	g := s.InGame(p)
	x, y := max(0, half-g.X, g.X-s.Field.Width+half), max(0, half-g.Y, g.Y-s.Field.Height+half)
	return hal.Metres(math.Hypot(x, y)) * s.Unit
}

func (s Scale) String() string {
	return fmt.Sprintf("the %g by %g field is %v by %v: a unit is %v, and a tick is %v",
		s.Field.Width, s.Field.Height,
		quantity.Length(s.Field.Width*float64(s.Unit)), quantity.Length(s.Field.Height*float64(s.Unit)),
		quantity.Length(s.Unit), quantity.Duration(s.Tick.Seconds()))
}

// Origin is where the field's bottom left corner lies on the floor.
func (s *Scale) Origin() (x, y hal.Metres) { return s.originX, s.originY }

// SetOrigin lays the field where a recording says that it lay.
func (s *Scale) SetOrigin(x, y hal.Metres) { s.originX, s.originY = x, y }
