package control_test

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tankd/control"
	"tankd/hal"
)

func TestTheTankStopsWithinItsRoomAndStaysArmed(t *testing.T) {
	const distance, angle = 0.5, 2
	for chassis := range uint64(12) {
		for way, plan := range map[control.Way]control.Plan{
			control.Ahead: steady(0.2, 0), control.Behind: steady(-0.2, 0),
			control.Left: steady(0, 0.8), control.Right: steady(0, -0.8),
		} {
			b := armedBench(t, fitting{chassis: chassis, gyroAlone: chassis == 0})
			b.tamper = func(r *control.Readings) {
				at := b.tank.Pose()
				r.Room = control.Room{
					Limited: true,
					Ahead:   distance - at.X,
					Behind:  distance + at.X,
					Left:    angle - at.Heading,
					Right:   angle + at.Heading,
				}
			}
			b.Follow(plan)
			b.run(6 * time.Second)
			at, s := b.tank.Pose(), b.State()
			if used := max(
				math.Abs(float64(at.X))/distance,
				math.Abs(float64(at.Heading))/angle,
			); used > 1 || used < 0.75 || !s.Armed ||
				s.Blocked != way {
				t.Errorf("chassis %d, way %d: at %+v with %+v", chassis, way, at, s)
			}

			b.tamper = func(r *control.Readings) { r.Room = control.Room{} }
			b.run(time.Second)
			if b.State().Blocked != 0 || !b.State().Armed || b.tank.Pose() == at {
				t.Errorf("chassis %d, way %d: did not go on once the way was clear: %+v", chassis, way, b.State())
			}
		}
	}
}

func TestNoPowerGoesAWayThatHasNoRoom(t *testing.T) {
	room, duty := rapid.Float64Range(-0.2, 0.2), rapid.Float64Range(-2, 2)
	rapid.Check(t, func(r *rapid.T) {
		b := armedBench(t, fitting{})
		for range 20 {
			b.readings.Room = control.Room{
				Limited: true, Ahead: hal.Metres(room.Draw(r, "ahead")), Behind: hal.Metres(room.Draw(r, "behind")),
				Left: hal.Radians(room.Draw(r, "left")), Right: hal.Radians(room.Draw(r, "right")),
			}
			b.Follow(
				control.Plan{
					OpenLoop: true,
					Lasts:    time.Second,
					Left:     hal.Duty(duty.Draw(r, "left")),
					Right:    hal.Duty(duty.Draw(r, "right")),
				},
			)
			b.step()
			has, ahead, turn := b.readings.Room, b.outputs.Left+b.outputs.Right, b.outputs.Right-b.outputs.Left
			if ahead > 0 && has.Ahead <= 0 || ahead < 0 && has.Behind <= 0 || turn > 0 && has.Left <= 0 ||
				turn < 0 && has.Right <= 0 ||
				max(b.outputs.Left, -b.outputs.Left, b.outputs.Right, -b.outputs.Right) > 1 {
				r.Fatalf("%+v with %+v", b.outputs, has)
			}
		}
	})
}

func TestAFixMovesTheEstimateAndKeepsThePlan(t *testing.T) {
	b := armedBench(t, fitting{})
	b.Follow(b.model.Move(hal.Pose{}, 1, 0.2))
	b.run(2 * time.Second)
	fix := control.Fix{Pose: b.State().Pose, Uncertainty: 0.004, HeadingUncertainty: 0.002}
	fix.Pose.X += 0.1
	b.Correct(fix)
	if b.State().Pose != fix.Pose || b.State().Uncertainty != fix.Uncertainty ||
		b.State().HeadingUncertainty != fix.HeadingUncertainty {
		t.Errorf("%+v", b.State())
	}
	b.run(6 * time.Second)
	if math.Abs(float64(b.tank.Pose().X)-0.9) > 0.03 {
		t.Errorf("ended at %+v", b.tank.Pose())
	}
}
