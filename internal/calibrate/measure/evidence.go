package measure

import (
	"math"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/tank/plane"
)

// Here the tank's steps become the runs and legs that the fits take.

// volts is what the motors were given from a step on. The battery shows a duty's load only once the duty has arrived.
func (s *session) volts(steps []Step, i int) sides {
	supply := s.Nominal.Supply
	if s.Setup.Battery {
		supply = steps[min(i+2, len(steps)-1)].Readings.Supply.Voltage
	}
	out := steps[i].Outputs
	return sides{float64(out.Left) * float64(supply), float64(out.Right) * float64(supply)}
}

// voltsOnlyRun is the steps from one to another, which start at rest, without any observations.
func (s *session) voltsOnlyRun(from, to int) *run {
	steps := s.Tank.Steps()
	r := &run{first: from, times: make([]float64, to-from+1), volts: make([]sides, to-from+1)}
	for i := range r.times {
		r.times[i] = steps[from+i].Readings.Now.Seconds()
		r.volts[i] = s.volts(steps, from+i)
	}
	return r
}

// run is a stint with what the best sensors saw in each span of steps.
func (s *session) run(stint Stint, span int) *run {
	r, steps, m := s.voltsOnlyRun(stint.From, stint.To), s.Tank.Steps(), s.model()
	for from := stint.From; from+span <= stint.To; from += span {
		to := from + span
		see := func(g quantity, began, ended time.Duration, change float64) {
			if ended > began {
				seen := observation{quantity: g, from: began.Seconds(), to: ended.Seconds(), row: to - stint.From}
				seen.mean = change / (seen.to - seen.from)
				r.seen = append(r.seen, seen)
			}
		}
		a, b := &steps[from].Readings, &steps[to].Readings
		if s.Setup.Encoders {
			left := float64(b.Travel.Left-a.Travel.Left) * float64(m.Left.PerCount)
			right := float64(b.Travel.Right-a.Travel.Right) * float64(m.Right.PerCount)
			see(leftSpeed, a.Travel.At, b.Travel.At, left)
			see(rightSpeed, a.Travel.At, b.Travel.At, right)
		} else {
			see(turnRate, a.Rotation.At, b.Rotation.At, s.turned(from, to))
		}
	}
	if stint.Taped != 0 {
		last := len(r.times) - 1
		speed := float64(stint.Taped) / (r.times[last] - r.times[0])
		r.seen = append(r.seen, observation{
			quantity: aheadSpeed, from: r.times[0], to: r.times[last], mean: speed, row: last, taped: true,
		})
	}
	return r
}

// runs is all that has been seen of the motors, those with set duties first.
func (s *session) runs() (runs []*run, withSetDuties int) {
	// An observation is short beside a start, and long enough for a coarse encoder to count a few times.
	span := 8
	if s.Setup.Encoders {
		const counts, atShare = 4, 0.3
		m := s.Nominal
		seconds := counts * float64(m.Left.PerCount) / float64(atShare*topSpeed(m))
		span = max(span, min(int(seconds/control.Period.Seconds()), 30))
	}
	for _, stint := range s.Stints {
		if stint.use == setDuties {
			runs = append(runs, s.run(stint, span))
		}
	}
	withSetDuties = len(runs)
	for _, stint := range s.Stints {
		if stint.use == steered {
			runs = append(runs, s.run(stint, stint.To-stint.From))
		}
	}
	return runs, withSetDuties
}

// legs cuts the stints up for the geometry's fit. Their headings come from the gyro, and their lengths from the tape.
func (s *session) legs() (legs []leg) {
	const every = 25 // steps
	steps, unknown := s.Tank.Steps(), hal.Metres(math.NaN())
	for _, stint := range s.Stints {
		var route []OdometryRow
		for i := stint.From; i < stint.To+every; i += every {
			at := min(i, stint.To)
			travel := steps[at].Readings.Travel
			pose := hal.Pose{X: unknown, Y: unknown, Heading: hal.Radians(s.turned(stint.From, at))}
			route = append(route, OdometryRow{Left: float64(travel.Left), Right: float64(travel.Right), Pose: pose})
		}
		legs = append(legs, cut(route, geometryOf(s.Nominal), float64(s.Nominal.Width))...)
		if stint.Taped != 0 {
			legs = append(legs, newLeg(route, math.Abs(float64(stint.Taped))))
		}
	}
	return legs
}

func geometryOf(m control.Model) Geometry {
	return Geometry{m.Left.PerCount, m.Right.PerCount, m.Width}
}

// travel is how far each track has run at each step, by the encoders or else by a model.
func (s *session) travel(model control.Model, from, to int) []sides {
	if !s.Setup.Encoders {
		r := s.voltsOnlyRun(from, to)
		r.replay(&model)
		return r.travel
	}
	travel, steps := make([]sides, to-from+1), s.Tank.Steps()
	for i := range travel {
		counts := steps[from+i].Readings.Travel
		travel[i].left = float64(counts.Left) * float64(model.Left.PerCount)
		travel[i].right = float64(counts.Right) * float64(model.Right.PerCount)
	}
	return travel
}

// reckon is the path from one step to another, from the origin, as a controller with the given model would have it.
func (s *session) reckon(model control.Model, from, to int) []hal.Pose {
	travel, before := s.travel(model, from, to), s.rotation(from)
	path := make([]hal.Pose, len(travel))
	for i := 1; i < len(path); i++ {
		now := s.rotation(from + i)
		path[i] = advanced(path[i-1], travel[i].mean()-travel[i-1].mean(), s.gyroAngle(model.GyroScale, before, now))
		before = now
	}
	return path
}

// pose is where the tank is in the square, by all that is known so far. The reckoning starts from where the
// surveyor last found it.
func (s *session) pose() hal.Pose {
	from := s.Stints[len(s.Stints)-1].To
	if s.linedUp > 0 {
		from = s.linedUp
	}
	path := s.reckon(s.model(), from, s.now())
	return plane.Compose(s.linedUpAt, path[len(path)-1])
}
