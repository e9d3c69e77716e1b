package recording

import (
	"encoding/binary"
	"math"
	"time"

	"tankd/internal/tank/perception"
	"tankd/internal/tank/plane"
)

// maxPoints is twenty times what an LD19 has in a scan.
const maxPoints = 10000

// Scan is a [perception.View]. It is only looked at, so its points are kept to the millimetre.
type Scan struct {
	At   time.Duration `json:"at_ns"`
	Fits bool          `json:"fits,omitempty"`
	Pose Pose          `json:"pose"`
	// Points has each point's x and then y, less those of the point before, as varints. Neighbours are close, so
	// most take a byte.
	Points  []byte   `json:"points_mm"`
	Objects []Object `json:"objects,omitempty"`
}

// ScanOf returns a scan that shares no memory with the view.
func ScanOf(v *perception.View) *Scan {
	s := &Scan{At: v.Scan.At, Fits: v.Fits, Pose: PoseOf(v.Pose), Points: make([]byte, 0, 3*len(v.Points))}
	list(store, &s.Objects, &v.Objects, (*Object).link)
	var lastX, lastY int64
	for _, p := range v.Points {
		x, y := int64(math.Round(1000*p.X)), int64(math.Round(1000*p.Y))
		s.Points = binary.AppendVarint(binary.AppendVarint(s.Points, x-lastX), y-lastY)
		lastX, lastY = x, y
	}
	return s
}

// View is the scan without its raw beams. Points that are damaged end early.
func (s *Scan) View() *perception.View {
	v := &perception.View{Fits: s.Fits, Pose: restored(&s.Pose, (*Pose).link)}
	v.Scan.At = s.At
	list(restore, &s.Objects, &v.Objects, (*Object).link)
	var at [2]int64
	for rest := s.Points; len(v.Points) < maxPoints; {
		for axis := range at {
			step, size := binary.Varint(rest)
			if size <= 0 {
				return v
			}
			at[axis] += step
			rest = rest[size:]
		}
		v.Points = append(v.Points, plane.Point{X: float64(at[0]) / 1000, Y: float64(at[1]) / 1000})
	}
	return v
}
