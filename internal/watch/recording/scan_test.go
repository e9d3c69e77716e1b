package recording

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"tankd/internal/tank/perception"
	"tankd/internal/tank/plane"
)

func TestAScanComesBackToTheMillimetre(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		metres := rapid.Float64Range(-200, 200)
		points := rapid.SliceOf(rapid.Custom(func(r *rapid.T) plane.Point {
			return plane.Point{X: metres.Draw(r, "x"), Y: metres.Draw(r, "y")}
		})).Draw(r, "points")
		back := throughJSON(t, *ScanOf(&perception.View{Points: points})).View().Points
		if len(back) != len(points) {
			r.Fatalf("%d points", len(back))
		}
		for i, p := range points {
			if math.Abs(p.X-back[i].X) > 0.000501 || math.Abs(p.Y-back[i].Y) > 0.000501 {
				r.Fatalf("%v came back as %v", p, back[i])
			}
		}
	})
}

func FuzzScan(f *testing.F) {
	f.Add([]byte{2, 3, 0x80})
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Fuzz(func(t *testing.T, points []byte) {
		if got := len((&Scan{Points: points}).View().Points); got > min(maxPoints, len(points)/2) {
			t.Errorf("%d points from %d bytes", got, len(points))
		}
	})
}
