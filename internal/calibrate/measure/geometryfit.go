package measure

import (
	"math"
	"math/cmplx"
	"slices"

	"tankd/hal"
)

// leg is a stretch of encoder counts, and whatever is known of the real motion along it: the rows' positions, their
// headings, or only the taped distance from end to end. What is not known is NaN.
type leg struct {
	rows  []OdometryRow
	taped float64
	path  []hal.Pose // room for a fit's many tracings
}

func newLeg(rows []OdometryRow, taped float64) leg {
	return leg{rows, taped, make([]hal.Pose, len(rows))}
}

// cut divides a route into legs along which the busier track runs about the given length.
func cut(route []OdometryRow, g Geometry, length float64) (legs []leg) {
	from, travel := 0, 0.0
	for i := 1; i < len(route); i++ {
		travel += g.trackTravel(route[i-1], route[i])
		isRemainder := i == len(route)-1 && travel > 0
		if travel >= length || isRemainder {
			legs = append(legs, newLeg(route[from:i+1], math.NaN()))
			from, travel = i, 0
		}
	}
	return legs
}

func (g Geometry) trackTravel(from, to OdometryRow) float64 {
	return max(math.Abs(to.Left-from.Left)*float64(g.Left), math.Abs(to.Right-from.Right)*float64(g.Right))
}

func (l leg) travel(g Geometry) (sum float64) {
	for i := 1; i < len(l.rows); i++ {
		sum += g.trackTravel(l.rows[i-1], l.rows[i])
	}
	return sum
}

func (g Geometry) step(from, to OdometryRow) (ahead, turn float64) {
	left, right := (to.Left-from.Left)*float64(g.Left), (to.Right-from.Right)*float64(g.Right)
	return (left + right) / 2, (right - left) / float64(g.Width)
}

// trace dead-reckons the rows from the origin.
func (g Geometry) trace(rows []OdometryRow) []hal.Pose {
	return g.retrace(rows, make([]hal.Pose, len(rows)))
}

func (g Geometry) retrace(rows []OdometryRow, path []hal.Pose) []hal.Pose {
	for i := 1; i < len(rows); i++ {
		ahead, turn := g.step(rows[i-1], rows[i])
		path[i] = advanced(path[i-1], ahead, turn)
	}
	return path
}

func advanced(from hal.Pose, ahead, turn float64) hal.Pose {
	if turn != 0 {
		ahead *= math.Sin(turn/2) / (turn / 2) // the chord, which matters in a log with few rows
	}
	sin, cos := math.Sincos(float64(from.Heading) + turn/2)
	return hal.Pose{
		X:       from.X + hal.Metres(ahead*cos),
		Y:       from.Y + hal.Metres(ahead*sin),
		Heading: from.Heading + hal.Radians(turn),
	}
}

// place is a position as a complex number, so that turning it is a product.
func place(p hal.Pose) complex128 { return complex(float64(p.X), float64(p.Y)) }

// align returns the turn and shift that best lay a path on the rows' positions. Trusting the first row instead would
// let a degree of error in one logged heading spoil a whole leg.
func align(path []hal.Pose, rows []OdometryRow) (turn, shift complex128) {
	var ours, theirs, product complex128
	n := complex(float64(len(rows)), 0)
	for i := range rows {
		ours += place(path[i])
		theirs += place(rows[i].Pose)
	}
	ours, theirs = ours/n, theirs/n
	for i := range rows {
		product += cmplx.Conj(place(path[i])-ours) * (place(rows[i].Pose) - theirs)
	}
	turn = cmplx.Rect(1, cmplx.Phase(product))
	return turn, theirs - turn*ours
}

// misfits appends how far a geometry is from what is known of the leg, in metres. An error of heading counts as the
// distance that it moves the end of an arm.
func (l leg) misfits(g Geometry, arm float64, into []float64) []float64 {
	path := g.retrace(l.rows, l.path)
	if !math.IsNaN(l.taped) {
		return append(into, cmplx.Abs(place(path[len(path)-1]))-l.taped)
	}
	if !math.IsNaN(float64(l.rows[0].Pose.X)) {
		turn, shift := align(path, l.rows)
		for i, row := range l.rows {
			off := turn*place(path[i]) + shift - place(row.Pose)
			into = append(into, real(off), imag(off))
		}
	}
	if arm > 0 && !math.IsNaN(float64(l.rows[0].Pose.Heading)) {
		var offset hal.Radians
		for i, row := range l.rows {
			offset += (path[i].Heading - row.Pose.Heading) / hal.Radians(len(path))
		}
		for i, row := range l.rows {
			into = append(into, float64(path[i].Heading-row.Pose.Heading-offset)*arm)
		}
	}
	return into
}

// geometryFit holds a geometry as logarithms of its ratios to a nominal one.
type geometryFit struct {
	nominal           Geometry
	size, skew, width float64
	widthOnly         bool
}

func newGeometryFit(nominal Geometry) *geometryFit { return &geometryFit{nominal: nominal} }

func (f *geometryFit) geometry() Geometry {
	return Geometry{
		Left:  f.nominal.Left * hal.Metres(math.Exp(f.size-f.skew)),
		Right: f.nominal.Right * hal.Metres(math.Exp(f.size+f.skew)),
		Width: f.nominal.Width * hal.Metres(math.Exp(f.width)),
	}
}

// fit moves the geometry to where it best explains the legs, and returns its relative standard errors.
func (f *geometryFit) fit(legs []leg) Geometry {
	const tiny = 1e-6
	arm := float64(f.nominal.Width)
	p := problem{
		unknowns:   []unknown{{&f.size, 0, 0.5, tiny}, {&f.skew, 0, 0.1, tiny}, {&f.width, 0, 0.7, tiny}},
		leastNoise: 0.0005,
	}
	if f.widthOnly {
		p.unknowns[0].spread, p.unknowns[1].spread = tiny, tiny
	}
	var first []float64
	for _, l := range legs {
		// Errors along a leg are correlated, so it is worth about ten measurements however many rows it has.
		first = l.misfits(f.geometry(), arm, first[:0])
		n := len(first)
		e := evidence{weight: math.Sqrt(min(1, 10/float64(n)))}
		if !math.IsNaN(l.taped) {
			e.noise = 2 * tapeError // slip wanders by as much again
		}
		p.evidence = append(p.evidence, slices.Repeat([]evidence{e}, n)...)
	}
	p.residuals = func(into []float64) {
		g, filled := f.geometry(), into[:0]
		for _, l := range legs {
			filled = l.misfits(g, arm, filled)
		}
	}
	errs := p.solve()
	wheel := hal.Metres(math.Hypot(errs[0], errs[1]))
	return Geometry{Left: wheel, Right: wheel, Width: hal.Metres(errs[2])}
}
