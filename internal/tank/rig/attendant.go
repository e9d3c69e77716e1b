package rig

import (
	"context"
	"math"
	"time"

	"tankd/control"
	"tankd/hal"
)

// Attendant moves a tank by hand. It is a person for a real tank, and the simulator for a simulated one.
// It returns when the tank stands at the pose, its controller knows so, and it may drive on.
type Attendant func(context.Context, hal.Pose) error

// Handling says how an attendant is to deal with a tank.
type Handling struct {
	// Cause is the reason for which a real tank is disarmed, before a hand goes near it.
	Cause control.Cause
	// Ask asks a person to put a real tank at a pose, and returns once they have armed it.
	Ask func(context.Context, hal.Pose) error
	// Rearm has the simulator arm its tank after each move, which clears any fault.
	Rearm bool
}

// surroundings is the real room or the simulated [World]. A rig's maker chooses which, and nobody asks again.
type surroundings interface {
	// Kind is what --hal calls the tank.
	Kind() string
	// Stand tells the controller where the tank starts, and the simulator stands it there.
	// Call it before the loop runs.
	Stand(hal.Pose)
	// PutDown is Stand for a tank whose loop is running. It asks nobody: a real tank must be there already.
	PutDown(context.Context, hal.Pose) error
	// Attendant returns whoever moves the tank when its game needs that.
	Attendant(Handling) Attendant
	// pass lets one control period pass.
	pass()
}

// room is the surroundings of a real tank.
type room struct{ rig *Rig }

func (room) Kind() string { return KindReal }

func (room) pass() { time.Sleep(control.Period) }

func (r room) Stand(pose hal.Pose) { r.rig.Place(pose) }

func (r room) PutDown(_ context.Context, pose hal.Pose) error {
	r.rig.Place(pose)
	return nil
}

func (r room) Attendant(h Handling) Attendant {
	return func(ctx context.Context, pose hal.Pose) error {
		// No hand should go near a tank that is armed.
		r.rig.Stop(h.Cause)
		if err := r.rig.NextStep(ctx); err != nil {
			return err
		}
		if err := h.Ask(ctx, pose); err != nil {
			return err
		}
		return r.PutDown(ctx, pose)
	}
}

// Kind is [KindSimulated].
func (w *World) Kind() string { return KindSimulated }

// Stand puts the tank down, a little off as anyone would. Call it before the loop runs.
func (w *World) Stand(pose hal.Pose) {
	w.Truth.Place(w.withPlacementError(pose))
	w.rig.Place(pose)
}

// PutDown is Stand for a tank whose loop is running.
func (w *World) PutDown(ctx context.Context, pose hal.Pose) error {
	err := w.rig.Between(ctx, func() { w.Truth.Place(w.withPlacementError(pose)) })
	w.rig.Place(pose)
	return err
}

// Attendant returns one that asks nobody.
func (w *World) Attendant(h Handling) Attendant {
	return func(ctx context.Context, pose hal.Pose) error {
		if err := w.PutDown(ctx, pose); err != nil || !h.Rearm {
			return err
		}
		return w.rig.Arm(ctx)
	}
}

func (w *World) withPlacementError(pose hal.Pose) hal.Pose {
	const offBy, askewBy = 0.002, 0.5 * math.Pi / 180
	return hal.Pose{
		X:       pose.X + hal.Metres(offBy*w.placementNoise.NormFloat64()),
		Y:       pose.Y + hal.Metres(offBy*w.placementNoise.NormFloat64()),
		Heading: pose.Heading + hal.Radians(askewBy*w.placementNoise.NormFloat64()),
	}
}
