package calibrate

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/calibrate/measure"
	"tankd/internal/tank/plane"
	"tankd/internal/tank/rig"
)

// A person reads a tape, and lines a tank up, with these standard deviations.
const tapeError, lineError = 0.002, math.Pi / 180

// simulatedAssistant answers from the true pose. Nothing else in a calibration sees it.
type simulatedAssistant struct {
	rig    *rig.Rig
	random *rand.Rand
	line   hal.Radians
	middle plane.Point
	mark   hal.Pose
}

// SimulatedAssistant sets a simulated tank up and measures it, as well as a person can.
func SimulatedAssistant(r *rig.Rig, seed uint64) Assistant {
	return &simulatedAssistant{rig: r, random: rand.New(rand.NewPCG(seed, 0x7a9e))}
}

// ReadyAssistant is a [SimulatedAssistant] that has just lined the tank up.
func ReadyAssistant(r *rig.Rig, seed uint64) measure.Surveyor {
	assistant := SimulatedAssistant(r, seed)
	_ = assistant.Prepare(context.Background(), true) // it cannot fail
	return assistant
}

func (p *simulatedAssistant) Clear(context.Context, bool) error {
	p.rig.World.WallIn()
	return nil
}

func (p *simulatedAssistant) Prepare(context.Context, bool) error {
	at := p.rig.World.Truth.Pose()
	p.middle = plane.PositionOf(at)
	p.line = at.Heading + hal.Radians(lineError*p.random.NormFloat64())
	return nil
}

func (p *simulatedAssistant) LineUp(ctx context.Context) (hal.Pose, error) {
	const twisting, inAll = time.Second, 3 * time.Second
	truth := p.rig.World.Truth
	by := math.Remainder(float64(p.line-truth.Pose().Heading), 2*math.Pi) + lineError*p.random.NormFloat64()
	truth.Twist(hal.Radians(by), twisting)
	for range inAll / control.Period {
		if err := p.rig.NextStep(ctx); err != nil {
			return hal.Pose{}, err
		}
	}
	const noticed = 0.03 // metres from the middle
	if at := truth.Pose(); plane.PositionOf(at).DistanceTo(p.middle) > noticed {
		truth.Place(p.middle.WithHeading(at.Heading))
	}
	return hal.Pose{}, nil
}

func (p *simulatedAssistant) Mark(context.Context) error {
	p.mark = p.rig.World.Truth.Pose()
	return nil
}

func (p *simulatedAssistant) Distance(context.Context, bool) (hal.Metres, error) {
	at := p.rig.World.Truth.Pose()
	truly := math.Hypot(float64(at.X-p.mark.X), float64(at.Y-p.mark.Y))
	return hal.Metres(math.Abs(truly + tapeError*p.random.NormFloat64())), nil
}
