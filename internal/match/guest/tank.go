package guest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"tankd/arena"
	"tankd/control"
	"tankd/hal"
	"tankd/internal/field"
	"tankd/internal/game/driven"
	"tankd/internal/match/protocol"
	"tankd/internal/quantity"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/rig"
	"tankd/sim"
)

// Tank is a guest's body.
type Tank struct {
	*rig.Rig
	// Person puts the tank down and arms it.
	Person rig.Attendant
	// OnTerms, if set, is told how the host has laid the field, and whether the match has begun without this process.
	OnTerms func(scale field.Scale, underWay bool)
}

// NewTank returns a rig as a guest's body. A real tank is put down by the person whom ask reaches.
// A simulated tank waits in the middle of its floor, and places and arms itself.
func NewTank(r *rig.Rig, ask func(context.Context, hal.Pose) error) *Tank {
	r.InWorld(func(world *rig.World) {
		middle := hal.Pose{X: hal.Metres(r.Config.Floor.Width / 2), Y: hal.Metres(r.Config.Floor.Height / 2)}
		world.Truth.Place(middle)
		r.Place(middle)
	})
	return &Tank{Rig: r, Person: r.Attendant(rig.Handling{Cause: control.Attended, Ask: ask, Rearm: true})}
}

// Simulated is NewTank for a simulated rig, which asks nobody.
func Simulated(r *rig.Rig) *Tank { return NewTank(r, nil) }

func (t *Tank) describe() *protocol.Tank {
	c, motor := t.Rig.Config, t.Rig.Model.Left.Forward
	// Without power a tank rolls for its time constant at most. That is doubled, as the model may be a guess.
	stopping := 2*motor.KA/motor.KV + t.Rig.Model.Delay.Seconds()
	return &protocol.Tank{
		Simulated: t.Stepped, Length: float64(c.Tank.Length), Width: float64(c.Tank.Width), Stopping: stopping,
		FloorWidth: float64(c.Floor.Width), FloorHeight: float64(c.Floor.Height), Margin: float64(c.Floor.Margin),
	}
}

// chassis does a pilot's work with a driven body.
type chassis struct {
	*Tank
	things map[string]int // the other seats' tanks in the simulator
	scale  field.Scale
	body   *driven.Body    // nil until terms are agreed
	ctx    context.Context //nolint:containedctx // of the work in hand, for the body's waits
}

// Await waits within the work in hand, so that each piece of work can be abandoned.
func (c *chassis) Await(context.Context) (loop.Step, error) { return c.Rig.Await(c.ctx) }

// showOthers stands the other tanks on a simulated floor, where a lidar sees them and they are solid.
func (c *chassis) showOthers(truth *sim.Tank, others []protocol.Outline) {
	for _, thing := range c.things {
		truth.MoveThing(thing, hal.Pose{X: -1000}) // unless it is still on the floor
	}
	for _, other := range others {
		if _, known := c.things[other.Seat]; !known && len(c.things) < arena.MaxEntrants {
			c.things[other.Seat] = truth.Add(sim.Thing{Length: hal.Metres(other.Length) * c.scale.Unit, Width: hal.Metres(other.Width) * c.scale.Unit})
		}
		if thing, known := c.things[other.Seat]; known {
			truth.MoveThing(thing, c.scale.OnFloor(arena.Pose(other.Pose)))
		}
	}
}

func (c *chassis) do(ctx context.Context, w work) work {
	c.ctx = ctx
	call := w.call
	report := arena.Report{Leash: c.scale.Leash}
	if c.body != nil {
		c.InWorld(func(world *rig.World) { c.showOthers(world.Truth, call.Others) })
	}
	switch {
	case call.Terms != nil:
		w.needs, w.err = c.agree(call.Terms)
		return w
	case c.body == nil:
		w.err = errors.New("no terms have been agreed")
	case call.Plan != nil:
		report, w.err = c.drive(call.Plan.InArena(), time.Since(w.arrived))
	case call.Place != nil:
		w.err = c.place(arena.Pose(*call.Place))
	default:
		w.err = c.body.Rest()
	}
	if w.err != nil {
		return w
	}
	state := c.Rig.Latest().State
	if call.Plan == nil {
		report.Pose = c.scale.InGame(state.Pose)
	}
	w.report = &protocol.Body{
		Done: call.Seq, Pose: protocol.Pose(report.Pose), Uncertainty: float64(state.Uncertainty / c.scale.Unit),
		Leash: report.Leash.Distance, LeashAngle: report.Leash.Angle, Sensors: protocol.Sensors(report.Sensors),
	}
	c.InWorld(func(world *rig.World) {
		w.report.Truth = new(protocol.Pose(c.scale.InGame(world.Truth.Pose())))
		w.report.BatteryChanges = world.BatteryChanges()
	})
	return w
}

// agree lays the field as the host says, and returns what the tank needs on it.
func (c *chassis) agree(terms *protocol.Terms) (*protocol.Needs, error) {
	config := c.Rig.Config
	const surveyError = 0.025 // a lidar measures a floor a little differently each time
	if terms.FloorWidth > float64(config.Floor.Width)+surveyError || terms.FloorHeight > float64(config.Floor.Height)+surveyError {
		return nil, fmt.Errorf("the match's floor is %g by %g m, which is more than this tank's: check floor.width and floor.height", terms.FloorWidth, terms.FloorHeight)
	}
	config.Floor.Width, config.Floor.Height = quantity.Length(terms.FloorWidth), quantity.Length(terms.FloorHeight)
	config.Field.Width, config.Field.Height, config.Field.Unit = terms.Width, terms.Height, quantity.Length(terms.Unit)
	scale, err := field.NewScale(config, c.Rig.Model, c.Rig.SpeedLimit)
	if err != nil {
		return nil, err
	}
	needs := &protocol.Needs{Tick: scale.Tick.Seconds(), Allowance: float64(scale.Allowance / scale.Unit)}
	if terms.Tick == 0 {
		return needs, nil
	}
	if terms.Tick < needs.Tick {
		return nil, fmt.Errorf("the match's tick is %v, and this tank needs %v", quantity.Duration(terms.Tick), quantity.Duration(needs.Tick))
	}
	scale.Tick = time.Duration(terms.Tick * float64(time.Second)).Round(control.Period)
	if c.scale = scale; c.OnTerms != nil {
		c.OnTerms(scale, terms.UnderWay)
	}
	c.renewBody()
	return needs, nil
}

func (c *chassis) renewBody() {
	// Left to itself, a body that is lost would go to its mark and back, through whoever is in the way. The host sees to that.
	unaided := c.scale
	unaided.Allowance = hal.Metres(math.Inf(1))
	c.body = driven.New(c.ctx, driven.Setup{
		Tank: c, Person: c.Person, Scale: unaided, Model: c.Rig.Model, SpeedLimit: c.Rig.SpeedLimit,
	})
}

func (c *chassis) place(at arena.Pose) error {
	if c.Rig.Armed() {
		if err := c.body.Rest(); err != nil {
			return err
		}
	}
	c.renewBody()
	if err := c.body.PutDown(at); err != nil {
		return err
	}
	return c.Rig.NextStep(c.ctx) // so that the latest step knows the place
}

// drive follows one plan. Plans that come early wait, which evens out the network's jitter, and a tank that has fallen
// behind makes up a control period in each tick.
func (c *chassis) drive(plan arena.Plan, waited time.Duration) (arena.Report, error) {
	c.body.Scale.Tick = c.scale.Tick
	if !c.Stepped && waited > max(c.scale.Tick/4, 2*control.Period) {
		c.body.Scale.Tick = max(c.scale.Tick-control.Period, control.Period)
	}
	c.body.Follow(plan)
	return c.body.Await()
}
