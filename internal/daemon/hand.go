package daemon

import (
	"errors"
	"math"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/field"
	"tankd/internal/remote/command"
	"tankd/internal/tank/rig"
)

var errEdge = errors.New("at the field's edge: turn, or drive the other way")

// handDrive limits what a person's drive commands ask of a tank.
type handDrive struct {
	rig   *rig.Rig
	scale *field.Scale
}

// plan plans one drive command: as asked, but no faster than the tank can go, and slowing as it nears the field's
// edge. With errEdge the plan is still to be followed, since it brakes and turns.
func (h handDrive) plan(from control.State, drive command.Drive) (control.Plan, error) {
	speed, turn := h.withinReach(drive.Speed, drive.Turn)
	// Power ends at the step after a plan does, and the plan begins at the step after the command.
	lasts := max(control.Period, drive.For-2*control.Period)

	// If no other command comes the tank coasts, so the way must be clear for a good deal longer than this one lasts.
	const lookAhead, slowest = time.Second, 0.01
	var err error
	for h.leavesField(from.Pose, speed, turn, lookAhead) {
		if speed *= 0.8; math.Abs(float64(speed)) < slowest {
			speed, err = 0, errEdge
		}
	}
	return control.Plan{From: from.Pose, To: arc(from.Pose, speed, turn, lasts), Lasts: lasts, Last: true}, err
}

// withinReach scales a motion down, keeping its curve, to the speed limit and to 80% of the tank's power.
func (h handDrive) withinReach(speed hal.MetresPerSecond, turn hal.RadiansPerSecond) (hal.MetresPerSecond, hal.RadiansPerSecond) {
	const attempts = 200 // a 30,000-fold cut; a command wilder than that moves nothing
	for range attempts {
		demand := control.Demand{Speed: max(speed, -speed), TurnRate: max(turn, -turn)}
		outerTrack := demand.Speed + hal.MetresPerSecond(float64(demand.TurnRate)*float64(h.rig.Model.Width)/2)
		if outerTrack <= h.rig.SpeedLimit && h.rig.Model.Duty(demand) <= 0.8 {
			return speed, turn
		}
		speed, turn = speed*0.95, turn*0.95
	}
	return 0, 0
}

// leavesField reports whether a motion, or coasting straight on from it, takes the tank off the field or farther off it.
func (h handDrive) leavesField(from hal.Pose, speed hal.MetresPerSecond, turn hal.RadiansPerSecond, within time.Duration) bool {
	return max(h.scale.Outside(arc(from, speed, turn, within)), h.scale.Outside(arc(from, speed, 0, within))) > h.scale.Outside(from)
}

// arc is where a steady motion leads, taking its chord for its length.
func arc(from hal.Pose, speed hal.MetresPerSecond, turn hal.RadiansPerSecond, lasts time.Duration) hal.Pose {
	ahead, turned := hal.Metres(float64(speed)*lasts.Seconds()), hal.Radians(float64(turn)*lasts.Seconds())
	sin, cos := math.Sincos(float64(from.Heading + turned/2))
	return hal.Pose{X: from.X + ahead*hal.Metres(cos), Y: from.Y + ahead*hal.Metres(sin), Heading: from.Heading + turned}
}
