package measure

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"

	"tankd/hal"
)

// OdometryRow is one row of a log of encoder counts beside where the robot really was.
type OdometryRow struct {
	Left, Right float64
	// Pose.Heading may wrap, and may be NaN throughout, where it was not logged.
	Pose hal.Pose
}

// Geometry is what turns encoder counts into motion.
type Geometry struct {
	// Left and Right are the distance for one count.
	Left, Right hal.Metres
	// Width is the effective track width.
	Width hal.Metres
}

// OdometryFit is a geometry, and how far from the end of each log dead reckoning lands without it and with it.
type OdometryFit struct {
	Geometry
	Before, After []hal.Metres
	Notes         []string
}

// FitOdometry finds the geometry with which the counts best retrace the logs.
func FitOdometry(nominal Geometry, logs ...Log[OdometryRow]) (OdometryFit, error) {
	positive := nominal.Left > 0 && nominal.Right > 0 && nominal.Width > 0
	if len(logs) == 0 || !positive {
		return OdometryFit{}, errors.New("a fit needs a log, and a nominal geometry above zero")
	}
	var fit OdometryFit
	routes := make([][]OdometryRow, len(logs))
	for i, log := range logs {
		routes[i] = unwrapped(log.Rows)
		if err := checkRoute(routes[i], nominal); err != nil {
			return fit, fmt.Errorf("%s: %w", log.where(), err)
		}
	}
	f := newGeometryFit(nominal)
	// Over a short leg even a bad geometry keeps its heading, so the fit cannot settle a whole turn out. Long legs
	// then bring out the small errors that add up.
	var doubt Geometry
	var legs []leg
	for _, widths := range [...]float64{2, 10, 50} {
		legs = nil
		for _, route := range routes {
			legs = append(legs, cut(route, f.geometry(), widths*float64(nominal.Width))...)
		}
		doubt = f.fit(legs)
	}
	fit.Geometry = f.geometry()
	if err := checkGeometry(fit.Geometry, nominal, legs); err != nil {
		return fit, fmt.Errorf("%s: %w", names(logs), err)
	}
	if doubt.Width > 0.05 || doubt.Left > 0.05 || doubt.Right > 0.05 {
		fit.Notes = append(fit.Notes, "some figures are little more than the nominal ones: "+
			"add logs with both straights and turns")
	}
	if headingsDisagree(fit.Geometry, legs) {
		fit.Notes = append(fit.Notes, "the headings do not follow the ticks, so the fit rests on x and y: "+
			"check their unit")
	}
	for _, route := range routes {
		fit.Before = append(fit.Before, nominal.endError(route))
		fit.After = append(fit.After, fit.endError(route))
	}
	return fit, nil
}

// unwrapped carries a heading on past a whole turn, and counts past the end of a 16 or 32 bit counter.
func unwrapped(rows []OdometryRow) []OdometryRow {
	route := make([]OdometryRow, len(rows))
	for i, row := range rows {
		route[i] = row
		if i > 0 {
			route[i].Left = route[i-1].Left + counted(rows[i-1].Left, row.Left)
			route[i].Right = route[i-1].Right + counted(rows[i-1].Right, row.Right)
			last := route[i-1].Pose.Heading
			route[i].Pose.Heading = last + hal.Radians(math.Remainder(float64(row.Pose.Heading-last), 2*math.Pi))
		}
	}
	return route
}

// counted is the change of a counter that may have wrapped.
func counted(from, to float64) float64 {
	for _, span := range [...]float64{1 << 16, 1 << 32} {
		fits := max(math.Abs(from), math.Abs(to)) < span
		jumpsBySpan := math.Abs(math.Abs(to-from)-span) < span/8
		if fits && jumpsBySpan {
			return math.Remainder(to-from, span)
		}
	}
	return to - from
}

// checkRoute refuses a log that no geometry can explain.
func checkRoute(route []OdometryRow, nominal Geometry) error {
	var ticked, moved, driven, agreeing, turning float64
	for _, l := range cut(route, nominal, float64(nominal.Width)/2) {
		first, last := l.rows[0], l.rows[len(l.rows)-1]
		ahead, turn := nominal.step(first, last)
		driven += math.Abs(ahead)
		ticked += nominal.trackTravel(first, last)
		moved += cmplx.Abs(place(last.Pose) - place(first.Pose))
		if turned := float64(last.Pose.Heading - first.Pose.Heading); !math.IsNaN(turned) {
			moved += math.Abs(turned) * float64(nominal.Width) / 2
			agreeing += turn * turned
			turning += turn * turn
		}
	}
	var strayed float64
	for _, row := range route {
		strayed = max(strayed, cmplx.Abs(place(row.Pose)-place(route[0].Pose)))
	}
	switch {
	case strayed > 3*float64(nominal.Width) && driven < strayed/5:
		return errors.New("the robot goes much farther than its ticks say: " +
			"log running totals that grow on both sides when it drives forward, " +
			"and check the ticks per turn and the units of x and y")
	case ticked < float64(nominal.Width)/4:
		return errNoMotion
	case moved < ticked/1000:
		return errors.New("the ticks count but the pose stays put: " +
			"log where the robot really is, as a camera or a tape gives it")
	case turning > 0.5 && agreeing < -turning/4:
		return errors.New("the robot turns against its ticks: " +
			"swap left and right, make the ticks grow going forward, or make the heading grow anticlockwise")
	case mirrored(route, nominal):
		return errors.New("the path bends against its ticks: " +
			"check that y is to the left of x, that left and right are not swapped, " +
			"and that the ticks grow going forward")
	}
	return nil
}

// mirrored reports whether the ticks retrace the path much better when left and right are swapped.
func mirrored(route []OdometryRow, nominal Geometry) bool {
	mirror := nominal
	mirror.Width = -nominal.Width
	var asLogged, swapped float64
	for _, l := range cut(route, nominal, 6*float64(nominal.Width)) {
		asLogged += scatter(l.misfits(nominal, 0, nil))
		swapped += scatter(l.misfits(mirror, 0, nil))
	}
	// On a straight, the least difference between the wheels would decide it.
	return asLogged > 2*swapped && asLogged > leg{rows: route}.travel(nominal)/100
}

func checkGeometry(fitted, nominal Geometry, legs []leg) error {
	for _, figure := range []struct {
		name  string
		ratio hal.Metres
	}{
		{"left wheel", fitted.Left / nominal.Left},
		{"right wheel", fitted.Right / nominal.Right},
		{"track width", fitted.Width / nominal.Width},
	} {
		plausible := figure.ratio > 0.25 && figure.ratio < 4
		if !plausible {
			return fmt.Errorf("the %s comes out at %.2g times the nominal one: check the ticks per turn, the sizes, "+
				"the units of x and y, and that both sides count up going forward", figure.name, figure.ratio)
		}
	}
	var misfit, travel float64
	for _, l := range legs {
		misfit += scatter(l.misfits(fitted, 0, nil))
		travel += l.travel(fitted)
	}
	if !(misfit < 0.05*travel) {
		return errors.New("no geometry makes the ticks retrace the path: " +
			"check that both sides count up when driving forward, and that y is to the left of x")
	}
	return nil
}

func headingsDisagree(g Geometry, legs []leg) bool {
	var offs []float64
	for _, l := range legs {
		path, last := g.trace(l.rows), len(l.rows)-1
		off := path[last].Heading - l.rows[last].Pose.Heading + l.rows[0].Pose.Heading
		offs = append(offs, math.Abs(float64(off)))
	}
	return quantile(offs, 0.5) > 1 // never, if they were not logged
}

// endError is how far dead reckoning lands from the end of a route. Where no heading was logged, it sets off in the
// direction that best fits the first few track widths.
func (g Geometry) endError(route []OdometryRow) hal.Metres {
	facing := cmplx.Rect(1, float64(route[0].Pose.Heading))
	if cmplx.IsNaN(facing) {
		first := cut(route, g, 5*float64(g.Width))[0]
		facing, _ = align(g.trace(first.rows), first.rows)
	}
	path := g.trace(route)
	end := place(route[0].Pose) + facing*place(path[len(path)-1])
	return hal.Metres(cmplx.Abs(end - place(route[len(route)-1].Pose)))
}
