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

// simulated answers from the true pose. Nothing else in a calibration sees it.
type simulated struct {
	rig    *rig.Rig
	random *rand.Rand
	line   hal.Radians
	middle plane.Point
	mark   hal.Pose
}

// SimulatedPerson has just lined up a simulated tank, as well as a person can.
func SimulatedPerson(r *rig.Rig, seed uint64) measure.Surveyor {
	p := &simulated{rig: r, random: rand.New(rand.NewPCG(seed, 0x7a9e)), middle: plane.Of(r.World.Truth.Pose())}
	p.line = r.World.Truth.Pose().Heading + hal.Radians(lineError*p.random.NormFloat64())
	return p
}

func (p *simulated) LineUp(ctx context.Context) (hal.Pose, error) {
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
	if at := truth.Pose(); plane.Of(at).To(p.middle) > noticed {
		truth.Place(p.middle.Facing(at.Heading))
	}
	return hal.Pose{}, nil
}

func (p *simulated) Mark(context.Context) error {
	p.mark = p.rig.World.Truth.Pose()
	return nil
}

func (p *simulated) Distance(context.Context, bool) (hal.Metres, error) {
	at := p.rig.World.Truth.Pose()
	return hal.Metres(math.Abs(math.Hypot(float64(at.X-p.mark.X), float64(at.Y-p.mark.Y)) + tapeError*p.random.NormFloat64())), nil
}
