package measure

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"tankd/hal"
)

// motorRuns turns a log into runs, one for each stretch without a gap.
func motorRuns(log Log[MotorRow]) (runs []*run, notes []string, err error) {
	rows, derived, err := withSpeeds(log.Rows)
	if err != nil {
		return nil, nil, err
	}
	stale := badRows(rows, derived)
	if n := count(stale); n > 0 {
		notes = append(notes, fmt.Sprintf("%s: left out %d rows in which the readings freeze or jump", log.Name, n))
	}
	gap := max(500*time.Millisecond, 5*(rows[len(rows)-1].At-rows[0].At)/time.Duration(len(rows)))
	from := 0
	for to := 1; to <= len(rows); to++ {
		if to < len(rows) && rows[to].At-rows[to-1].At < gap {
			continue
		}
		// Telemetry often starts late, so a replay starts where the motion does, at the speed seen there.
		from += firstMotion(rows[from:to], stale[from:to])
		if r := motorRun(rows[from:to], stale[from:to]); len(r.seen) >= 5 {
			runs = append(runs, r)
		}
		from = to
	}
	return runs, notes, checkDirection(runs)
}

func count(flags []bool) (n int) {
	for _, set := range flags {
		if set {
			n++
		}
	}
	return n
}

var errNoMotion = errors.New("the log shows no motion: " +
	"record the robot while it drives, and check that its encoders count")

func checkDirection(runs []*run) error {
	var along, all, observations, reversals float64
	for _, r := range runs {
		for i, s := range r.seen {
			power := r.volts[s.row].left * s.mean
			along += power
			all += math.Abs(power)
			observations++
			if i > 0 && s.mean*r.seen[i-1].mean < 0 {
				reversals++
			}
		}
	}
	onlyNoise := reversals > observations/5 && math.Abs(along) < all/2
	switch {
	case len(runs) == 0 || onlyNoise:
		return errNoMotion
	case all == 0:
		return errors.New("the volts are 0 whenever the motor moves: log the voltage that it is given")
	case along < 0:
		return errors.New("the motor runs against its volts: " +
			"reverse the sign of the volts, or of the position and velocity")
	}
	return nil
}

// withSpeeds fills in whichever of position and speed is missing, and checks that they agree. A column that never
// changes counts as missing. derived is true if the speeds come from the positions.
func withSpeeds(logged []MotorRow) (rows []MotorRow, derived bool, err error) {
	if len(logged) < 10 {
		return nil, false, fmt.Errorf("%d rows are too few: record a few seconds of driving", len(logged))
	}
	rows = slices.Clone(logged)
	// Unlike != 0, these comparisons are false for the NaN of a column that was not logged.
	hasPosition := slices.ContainsFunc(rows, func(r MotorRow) bool {
		return math.Abs(float64(r.Position-rows[0].Position)) > 0
	})
	hasSpeed := slices.ContainsFunc(rows, func(r MotorRow) bool { return math.Abs(float64(r.Speed)) > 0 })
	switch {
	case !hasPosition && !hasSpeed:
		return nil, false, errNoMotion
	case !hasPosition:
		rows[0].Position = 0
		for i := 1; i < len(rows); i++ {
			seconds := (rows[i].At - rows[i-1].At).Seconds()
			rows[i].Position = rows[i-1].Position + hal.Metres(float64(rows[i].Speed)*seconds)
		}
		return rows, false, nil
	}
	var ratios []float64
	for i, slope := range positionSlopes(rows) {
		if !hasSpeed {
			rows[i].Speed = hal.MetresPerSecond(slope)
		} else if math.Abs(slope) > 0.01 {
			ratios = append(ratios, float64(rows[i].Speed)/slope)
		}
	}
	ratio := quantile(ratios, 0.5)
	disagree := ratio < 0.5 || ratio > 2
	if len(ratios) > len(rows)/4 && disagree {
		return nil, false, fmt.Errorf("the velocity is %.3g times the rate at which the position changes: "+
			"check the units in the header", ratio)
	}
	return rows, !hasSpeed, nil
}

// positionSlopes is the speed that the positions imply, over long enough to bridge slow telemetry.
func positionSlopes(rows []MotorRow) []float64 {
	const reach = 50 * time.Millisecond
	slopes := make([]float64, len(rows))
	from, to := 0, 0
	for i, row := range rows {
		for from+1 < i && row.At-rows[from+1].At >= reach {
			from++
		}
		for to < len(rows)-1 && rows[to].At-row.At < reach {
			to++
		}
		if lasts := rows[to].At - rows[from].At; lasts > 0 {
			slopes[i] = float64(rows[to].Position-rows[from].Position) / lasts.Seconds()
		}
	}
	return slopes
}

// badRows marks the readings that no motor gives: a speed far above its highest, and a speed with no change of place.
func badRows(rows []MotorRow, derived bool) []bool {
	const tooLong = 250 * time.Millisecond
	stale, highest := make([]bool, len(rows)), highestSpeed(rows)
	// A derived speed falls to 0 when the position freezes, so there the sign is a stop with no slowing down.
	var least float64
	if derived {
		least = highest / 10
	}
	from, caughtUp := 0, time.Duration(-1)
	for to := 1; to <= len(rows); to++ {
		last := rows[to-1]
		spike := highest > 0 && math.Abs(float64(last.Speed)) > 3*highest
		stale[to-1] = spike || last.At <= caughtUp
		unchanged := to < len(rows) && rows[to].Position == rows[from].Position
		if unchanged && (derived || rows[to].Speed == rows[from].Speed) {
			continue
		}
		frozenWhileMoving := math.Abs(float64(rows[from].Speed)) > least && last.At-rows[from].At > tooLong
		if frozenWhileMoving {
			for i := from + 1; i < to; i++ {
				stale[i] = true
			}
			if derived && to < len(rows) {
				caughtUp = rows[to].At + 2*tooLong // the backlog comes in a rush, which is no speed either
			}
		}
		from = to
	}
	return stale
}

// highestSpeed is about what the motor reaches at its highest volts, whatever the spikes.
func highestSpeed(rows []MotorRow) float64 {
	var volts float64
	for _, row := range rows {
		volts = max(volts, math.Abs(float64(row.Volts)))
	}
	var speeds []float64
	for _, row := range rows {
		if math.Abs(float64(row.Volts)) >= 0.7*volts && row.Speed != 0 {
			speeds = append(speeds, math.Abs(float64(row.Speed)))
		}
	}
	return quantile(speeds, 0.85)
}

func firstMotion(rows []MotorRow, stale []bool) int {
	const backlash = 0.002
	for i, row := range rows {
		pastBacklash := math.Abs(float64(row.Position-rows[0].Position)) > backlash
		if pastBacklash && row.Speed != 0 && !stale[i] {
			return i
		}
	}
	return len(rows)
}

func motorRun(rows []MotorRow, stale []bool) *run {
	const span = 0.02 // seconds in an observation
	r := &run{times: make([]float64, len(rows)), volts: make([]sides, len(rows))}
	var from, travel float64
	for i, row := range rows {
		now := (row.At - rows[0].At).Seconds()
		r.times[i] = now
		r.volts[i] = sides{float64(row.Volts), float64(row.Volts)}
		switch {
		case i == 0:
			r.start = sides{float64(row.Speed), float64(row.Speed)}
		case stale[i] || stale[i-1]:
			from, travel = now, 0
		default:
			travel += float64(row.Speed+rows[i-1].Speed) / 2 * (now - r.times[i-1])
		}
		if now-from >= span {
			speed := travel / (now - from)
			r.seen = append(r.seen, observation{quantity: aheadSpeed, from: from, to: now, mean: speed, row: i})
			from, travel = now, 0
		}
	}
	return r
}
