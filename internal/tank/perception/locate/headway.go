package locate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"tankd/hal"
	"tankd/internal/tank/plane"
)

// Stood reports whether two scans show that the tank has stayed where it was, although dead reckoning claims a move
// from the one to the other. It needs no arena.
//
// Only a surface that faces the way of the move can tell. So beside the walls of a long corridor, or in the open,
// there is no evidence, and the answer is false.
func Stood(before, after []plane.Point, claimed hal.Pose) bool {
	// A tank that makes less than this share of its tracks' way stands. Loose carpet and ramps leave it over half.
	const standingShare = 0.35
	move := plane.Of(claimed)
	patches := patchesOf(after, claimed.Heading)
	shifts := shiftsOf(patches, before, move.Length()+onWall)
	if !enoughFace(shifts, move) {
		return false
	}
	return fitMove(shifts, move).Length() < standingShare*move.Length()
}

// patchesOf cuts a scan into short flat pieces, turned by an angle. Legs are too narrow to give many.
func patchesOf(points []plane.Point, turn hal.Radians) (patches []segment) {
	// A flat surface strays from its line by no more than three times a lidar's scatter.
	const flat = 0.025
	turned := plane.Toward(float64(turn))
	start := 0
	for i := 1; i < len(points); i++ {
		if apartInScan(points[i-1], points[i]) {
			start = i
			continue
		}
		run, length := points[start:i+1], points[start].To(points[i])
		if len(run) < leastPoints || length < leastLength {
			continue
		}
		s := fitSegment(run, length)
		normal := s.normal()
		strays := func(p plane.Point) bool { return math.Abs(normal.Dot(p.Minus(s.middle))) > flat }
		if !slices.ContainsFunc(run, strays) {
			patches = append(patches, segment{s.middle.Turned(turned), s.direction + float64(turn), length})
		}
		start = i + 1
	}
	return patches
}

// normal points away from the origin.
func (s segment) normal() plane.Point {
	normal := plane.Toward(s.direction + math.Pi/2)
	if normal.Dot(s.middle) < 0 {
		return normal.Times(-1)
	}
	return normal
}

// shift is how much nearer a patch has come, along its normal.
type shift struct {
	middle, normal plane.Point
	length, neared float64
}

// shiftsOf finds each patch in the earlier scan, as the points that lie within reach before or behind it.
func shiftsOf(patches []segment, before []plane.Point, reach float64) (shifts []shift) {
	for _, patch := range patches {
		normal := patch.normal()
		var sum, count float64
		for _, p := range before {
			p = p.Minus(patch.middle)
			if math.Abs(normal.Cross(p)) < patch.length/2 && math.Abs(normal.Dot(p)) < reach {
				sum += normal.Dot(p)
				count++
			}
		}
		if count >= leastPoints-1 {
			shifts = append(shifts, shift{patch.middle, normal, patch.length, sum / count})
		}
	}
	return shifts
}

// enoughFace reports whether enough surface faces the way of a move to measure it by.
func enoughFace(shifts []shift, move plane.Point) bool {
	const (
		// A surface that is further than this from facing the move shifts too little, and its direction is too unsure.
		leastFacing = 0.6
		// Another tank or a toy car may keep pace, and is narrower than this.
		leastWidth = 0.6
		// A lidar 10 cm up that leans by 2 degrees meets the floor 2.9 m away, in a line that travels with the tank.
		// That is on one side only, so surfaces beyond this count only as far as both sides have them.
		floorBeyond = 2.5
	)
	var near, farAhead, farBehind float64
	for _, s := range shifts {
		switch facing := s.normal.Dot(move) / move.Length(); {
		case math.Abs(facing) < leastFacing:
		case s.normal.Dot(s.middle) < floorBeyond:
			near += s.length
		case facing > 0:
			farAhead += s.length
		default:
			farBehind += s.length
		}
	}
	return near+2*min(farAhead, farBehind) >= leastWidth
}

// fitMove is the move that best explains the shifts. It is by least absolute errors, so that whatever has moved of
// itself is outvoted. It also fits a turn, since a slow gyro's error would swing distant surfaces by centimetres.
func fitMove(shifts []shift, claimed plane.Point) plane.Point {
	const (
		rounds = 8
		// Errors below a patch's own noise, in metres, count as in least squares.
		noise = 0.003
		// Dead reckoning counts as this much of a patch, and so decides whatever no surface shows.
		trust = 0.3
	)
	reckoned := [3]float64{claimed.X, claimed.Y, 0}
	best := reckoned
	for range rounds {
		var normal [9]float64
		var pull [3]float64
		for _, s := range shifts {
			row := [3]float64{s.normal.X, s.normal.Y, s.middle.Cross(s.normal)}
			off := s.neared - row[0]*best[0] - row[1]*best[1] - row[2]*best[2]
			weight := noise / max(noise, math.Abs(off))
			for i := range row {
				pull[i] += weight * row[i] * s.neared
				for j := range row {
					normal[3*i+j] += weight * row[i] * row[j]
				}
			}
		}
		for i := range best {
			normal[4*i] += trust
			pull[i] += trust * reckoned[i]
		}
		err := mat.NewVecDense(3, best[:]).SolveVec(mat.NewDense(3, 3, normal[:]), mat.NewVecDense(3, pull[:]))
		if err != nil {
			return claimed
		}
	}
	return plane.Point{X: best[0], Y: best[1]}
}
