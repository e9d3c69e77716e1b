package recording

import "tankd/control"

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
