package recording

import (
	"time"

	"tankd/control"
	"tankd/internal/tank/perception"
	"tankd/internal/tank/perception/objects"
	"tankd/internal/tank/rig"
)

// Fix is a [control.Fix].
type Fix struct {
	Pose
	Uncertainty        Float `json:"uncertainty_m"`
	HeadingUncertainty Float `json:"uncertainty_rad"`
}

func (f *Fix) link(w way, live *control.Fix) {
	f.Pose.link(w, &live.Pose)
	number(w, &f.Uncertainty, &live.Uncertainty)
	number(w, &f.HeadingUncertainty, &live.HeadingUncertainty)
}

// Room is a [control.Room].
type Room struct {
	Limited bool  `json:"limited"`
	Ahead   Float `json:"ahead_m"`
	Behind  Float `json:"behind_m"`
	Left    Float `json:"left_rad"`
	Right   Float `json:"right_rad"`
}

func (r *Room) link(w way, live *control.Room) {
	plain(w, &r.Limited, &live.Limited)
	number(w, &r.Ahead, &live.Ahead)
	number(w, &r.Behind, &live.Behind)
	number(w, &r.Left, &live.Left)
	number(w, &r.Right, &live.Right)
}

// Sighting is a [rig.Sighting].
type Sighting struct {
	Objects  []Object `json:"objects,omitempty"`
	Obstacle Obstacle `json:"obstacle,omitzero"`
}

// SightingOf converts a sighting for storing.
func SightingOf(live rig.Sighting) Sighting { return stored(live, (*Sighting).link) }

// Live is the sighting as the game had it.
func (s *Sighting) Live() rig.Sighting { return restored(s, (*Sighting).link) }

func (s *Sighting) link(w way, live *rig.Sighting) {
	list(w, &s.Objects, &live.Objects, (*Object).link)
	s.Obstacle.link(w, &live.Obstacle)
}

// Object is an [objects.Object].
type Object struct {
	ID int           `json:"id"`
	At time.Duration `json:"at_ns"`
	Pose
	Speed  Float `json:"speed_mps,omitzero"`
	Radius Float `json:"radius_m"`
}

func (o *Object) link(w way, live *objects.Object) {
	plain(w, &o.ID, &live.ID)
	plain(w, &o.At, &live.At)
	o.Pose.link(w, &live.Pose)
	number(w, &o.Speed, &live.Speed)
	number(w, &o.Radius, &live.Radius)
}

// Obstacle is a [perception.Obstacle].
type Obstacle struct {
	At      time.Duration `json:"at_ns"`
	Way     control.Way   `json:"way"`
	X       Float         `json:"x_m"`
	Y       Float         `json:"y_m"`
	Bearing Float         `json:"bearing_rad"`
	Object  int           `json:"object,omitempty"`
}

func (o *Obstacle) link(w way, live *perception.Obstacle) {
	plain(w, &o.At, &live.At)
	plain(w, &o.Way, &live.Way)
	number(w, &o.X, &live.Point.X)
	number(w, &o.Y, &live.Point.Y)
	number(w, &o.Bearing, &live.Bearing)
	plain(w, &o.Object, &live.Object)
}
