package recording

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/tank/loop"
)

// Step is a [loop.Step].
type Step struct {
	// Number counts from 1 at the start of the program.
	Number   int64         `json:"number,omitempty"`
	Orders   Orders        `json:"orders,omitzero"`
	Readings Readings      `json:"readings"`
	Outputs  Outputs       `json:"outputs"`
	State    State         `json:"state"`
	Error    string        `json:"device_error,omitempty"`
	Late     time.Duration `json:"late_ns,omitempty"`
	Status
	// Check shows damage even to a reading that decided nothing.
	Check uint32 `json:"crc32"`
}

// Status is what the program around the loop would tell a viewer.
type Status struct {
	Task      string        `json:"task,omitempty"`
	WorstLate time.Duration `json:"worst_late_ns,omitempty"`
	Overruns  uint64        `json:"overruns,omitempty"`
	// Game is the one in play, counted from 1 at the start of the program, or 0.
	Game int `json:"in_game,omitempty"`
	// Lidar is the status of one, if the tank has it.
	Lidar string `json:"lidar,omitempty"`
}

// StepOf returns a step that shares no memory with the loop.
func StepOf(live *loop.Step) *Step {
	s := new(Step)
	s.link(store, live)
	s.Error, s.Check = EndingOf(live.Err).Error, s.checksum()
	return s
}

// Live is the step as the loop had it.
func (s *Step) Live() loop.Step {
	live := restored(s, (*Step).link)
	live.Believed = live.Readings // near enough to show; verifying works it out again
	if s.Error != "" {
		live.Err = errors.New(s.Error)
	}
	return live
}

func (s *Step) link(w way, live *loop.Step) {
	s.Orders.link(w, &live.Orders)
	s.Readings.link(w, &live.Readings)
	s.Outputs.link(w, &live.Outputs)
	s.State.link(w, &live.State)
	plain(w, &s.Late, &live.Late)
}

// Intact reports whether the readings and outputs are still those that were written.
func (s *Step) Intact() bool { return s.Check == s.checksum() }

// checksum is of values, so that a file may be reformatted. Its lists are part of version 1. A sensor that is added
// may count only in steps that have its sample, so that older files keep their checksums.
func (s *Step) checksum() uint32 {
	r, o := &s.Readings, &s.Outputs
	data := appendBits(make([]byte, 0, 200),
		Float(r.Now), Float(r.GyroAt), r.Rate, r.Turned, r.Tilt, Float(r.TravelAt), Float(r.Left), Float(r.Right),
		Float(r.SupplyAt), r.Voltage, r.Room.Ahead, r.Room.Behind, r.Room.Left, r.Room.Right, o.Left, o.Right, o.Gun)
	flags := []bool{r.Room.Limited, r.StopPressed, r.WriteFailed, o.Powered, o.Trigger}
	data, _ = binary.Append(data, binary.LittleEndian, flags)
	if a := r.Acceleration; a != (Acceleration{}) {
		data = appendBits(data, Float(a.At), a.X, a.Y, a.Z, a.GainedX, a.GainedY)
	}
	return crc32.ChecksumIEEE(data)
}

func appendBits(data []byte, values ...Float) []byte {
	for _, x := range values {
		if x == 0 || math.IsNaN(float64(x)) {
			x = 0 // processors, and tools that rewrite JSON, differ over the bits of these
		}
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(float64(x)))
	}
	return data
}

// Orders is [loop.Orders].
type Orders struct {
	Stop  control.Cause `json:"stop,omitempty"`
	Model *Model        `json:"model,omitempty"`
	Fix   *Fix          `json:"fix,omitempty"`
	Place *Pose         `json:"place,omitempty"`
	Arm   bool          `json:"arm,omitempty"`
	Plan  *Plan         `json:"plan,omitempty"`
}

func (o *Orders) link(w way, live *loop.Orders) {
	plain(w, &o.Stop, &live.Stop)
	optional(w, &o.Model, &live.Model, (*Model).link)
	optional(w, &o.Fix, &live.Fix, (*Fix).link)
	optional(w, &o.Place, &live.Place, (*Pose).link)
	plain(w, &o.Arm, &live.Arm)
	optional(w, &o.Plan, &live.Plan, (*Plan).link)
}

// Readings is [control.Readings].
type Readings struct {
	Now         time.Duration `json:"now_ns"`
	GyroAt      time.Duration `json:"gyro_at_ns"`
	Rate        Float         `json:"gyro_radps"`
	Turned      Float         `json:"turned_rad"`
	Tilt        Float         `json:"tilt_rad,omitzero"`
	TravelAt    time.Duration `json:"encoders_at_ns,omitempty"`
	Left        hal.Counts    `json:"left_counts,omitempty"`
	Right       hal.Counts    `json:"right_counts,omitempty"`
	SupplyAt    time.Duration `json:"battery_at_ns,omitempty"`
	Voltage     Float         `json:"battery_v,omitzero"`
	Room        Room          `json:"room,omitzero"`
	StopPressed bool          `json:"stop_pressed,omitempty"`
	WriteFailed bool          `json:"write_failed,omitempty"`

	Acceleration Acceleration `json:"accel,omitzero"`
}

func (r *Readings) link(w way, live *control.Readings) {
	plain(w, &r.Now, &live.Now)
	plain(w, &r.GyroAt, &live.Rotation.At)
	number(w, &r.Rate, &live.Rotation.Rate)
	number(w, &r.Turned, &live.Rotation.Turned)
	number(w, &r.Tilt, &live.Rotation.Tilt)
	plain(w, &r.TravelAt, &live.Travel.At)
	plain(w, &r.Left, &live.Travel.Left)
	plain(w, &r.Right, &live.Travel.Right)
	plain(w, &r.SupplyAt, &live.Supply.At)
	number(w, &r.Voltage, &live.Supply.Voltage)
	r.Room.link(w, &live.Room)
	plain(w, &r.StopPressed, &live.StopPressed)
	plain(w, &r.WriteFailed, &live.WriteFailed)
	r.Acceleration.link(w, &live.Acceleration)
}

// Acceleration is a [hal.Acceleration].
type Acceleration struct {
	At      time.Duration `json:"at_ns"`
	X       Float         `json:"x_mps2,omitzero"`
	Y       Float         `json:"y_mps2,omitzero"`
	Z       Float         `json:"z_mps2,omitzero"`
	GainedX Float         `json:"x_mps,omitzero"`
	GainedY Float         `json:"y_mps,omitzero"`
}

func (a *Acceleration) link(w way, live *hal.Acceleration) {
	plain(w, &a.At, &live.At)
	number(w, &a.X, &live.X)
	number(w, &a.Y, &live.Y)
	number(w, &a.Z, &live.Z)
	number(w, &a.GainedX, &live.GainedX)
	number(w, &a.GainedY, &live.GainedY)
}

// Outputs is [control.Outputs].
type Outputs struct {
	Powered bool  `json:"powered,omitempty"`
	Left    Float `json:"left_duty,omitzero"`
	Right   Float `json:"right_duty,omitzero"`
	Gun     Float `json:"gun_rad,omitzero"`
	Trigger bool  `json:"trigger,omitempty"`
}

func (o *Outputs) link(w way, live *control.Outputs) {
	plain(w, &o.Powered, &live.Powered)
	number(w, &o.Left, &live.Left)
	number(w, &o.Right, &live.Right)
	number(w, &o.Gun, &live.Gun)
	plain(w, &o.Trigger, &live.Trigger)
}

// State is [control.State].
type State struct {
	Armed              bool          `json:"armed,omitempty"`
	Stopped            control.Cause `json:"stopped,omitempty"`
	Pose               Pose          `json:"pose"`
	Speed              Float         `json:"speed_mps,omitzero"`
	TurnRate           Float         `json:"turn_radps,omitzero"`
	Uncertainty        Float         `json:"uncertainty_m,omitzero"`
	HeadingUncertainty Float         `json:"uncertainty_rad,omitzero"`
	GyroBias           Float         `json:"gyro_bias_radps,omitzero"`
	Battery            Float         `json:"battery_v,omitzero"`
	Target             Pose          `json:"target"`
	Following          bool          `json:"following,omitempty"`
	Blocked            control.Way   `json:"blocked_way,omitempty"`
	Dropped            int           `json:"wild_samples,omitempty"`
}

func (s *State) link(w way, live *control.State) {
	plain(w, &s.Armed, &live.Armed)
	plain(w, &s.Stopped, &live.Stopped)
	s.Pose.link(w, &live.Pose)
	number(w, &s.Speed, &live.Speed)
	number(w, &s.TurnRate, &live.TurnRate)
	number(w, &s.Uncertainty, &live.Uncertainty)
	number(w, &s.HeadingUncertainty, &live.HeadingUncertainty)
	number(w, &s.GyroBias, &live.GyroBias)
	number(w, &s.Battery, &live.Battery)
	s.Target.link(w, &live.Target)
	plain(w, &s.Following, &live.Following)
	plain(w, &s.Blocked, &live.Blocked)
	plain(w, &s.Dropped, &live.Dropped)
}

// Pose is a [hal.Pose].
type Pose struct {
	X       Float `json:"x_m"`
	Y       Float `json:"y_m"`
	Heading Float `json:"heading_rad" compare:"direction"`
}

// PoseOf converts a pose for storing.
func PoseOf(live hal.Pose) Pose { return stored(live, (*Pose).link) }

func (p *Pose) link(w way, live *hal.Pose) {
	number(w, &p.X, &live.X)
	number(w, &p.Y, &live.Y)
	number(w, &p.Heading, &live.Heading)
}

// Plan is a [control.Plan].
type Plan struct {
	From     Pose          `json:"from"`
	To       Pose          `json:"to"`
	Lasts    time.Duration `json:"lasts_ns,omitempty"`
	Ramp     time.Duration `json:"ramp_ns,omitempty"`
	Linger   time.Duration `json:"linger_ns,omitempty"`
	Last     bool          `json:"last,omitempty"`
	OpenLoop bool          `json:"open_loop,omitempty"`
	Left     Float         `json:"left_duty,omitzero"`
	Right    Float         `json:"right_duty,omitzero"`
	Gun      Float         `json:"gun_rad,omitzero" compare:"direction"`
	Fire     bool          `json:"fire,omitempty"`
}

// PlanOf converts a plan for storing.
func PlanOf(live control.Plan) Plan { return stored(live, (*Plan).link) }

func (p *Plan) link(w way, live *control.Plan) {
	p.From.link(w, &live.From)
	p.To.link(w, &live.To)
	plain(w, &p.Lasts, &live.Lasts)
	plain(w, &p.Ramp, &live.Ramp)
	plain(w, &p.Linger, &live.Linger)
	plain(w, &p.Last, &live.Last)
	plain(w, &p.OpenLoop, &live.OpenLoop)
	number(w, &p.Left, &live.Left)
	number(w, &p.Right, &live.Right)
	number(w, &p.Gun, &live.Gun)
	plain(w, &p.Fire, &live.Fire)
}
