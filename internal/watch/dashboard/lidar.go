package dashboard

import (
	"math"

	"tankd/internal/tank/perception"
)

// Lidar is what a tank's lidar sees.
type Lidar struct {
	// Status is scanning, located, misfit or silent.
	Status string `json:"status"`
	// Points has the x and then the y of each return in the latest scan.
	Points  []number `json:"points_units,omitempty"`
	Objects []Object `json:"objects,omitempty"`
}

// Object is a real thing that the lidar tracks.
type Object struct {
	ID int `json:"id"`
	Pose
	Radius number `json:"radius_units"`
	Speed  number `json:"speed_mps"`
	// Energy is there only for an object that is in play, and 0 for one that is destroyed.
	Energy *number `json:"energy,omitempty"`
}

func (s Scene) energyOf(id int) *number {
	if s.View == nil || len(s.View.Tanks) == 0 {
		return nil
	}
	for _, o := range s.View.Tanks[0].Objects {
		if o.ID == id {
			return new(rounded(o.Energy))
		}
	}
	return nil
}

func (s Scene) lidar() *Lidar {
	l := &Lidar{Status: s.LidarStatus}
	if s.Scan == nil || s.Scale == nil || l.Status == perception.Silent.String() {
		return l // an old scan would pass for the floor as it is now
	}
	l.Points = make([]number, 0, 2*len(s.Scan.Points))
	for _, p := range s.Scan.Points {
		at := s.Scale.InGame(p.Facing(0))
		l.Points = append(l.Points, number(math.Round(at.X)), number(math.Round(at.Y)))
	}
	if l.Status != perception.Located.String() {
		return l
	}
	for _, o := range s.Scan.Objects {
		l.Objects = append(l.Objects, Object{
			ID: o.ID, Pose: poseOf(s.Scale.InGame(o.Pose)), Radius: rounded(float64(o.Radius / s.Scale.Unit)), Speed: rounded(float64(o.Speed)),
			Energy: s.energyOf(o.ID),
		})
	}
	return l
}
