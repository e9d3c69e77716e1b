package measure

import (
	"errors"
	"fmt"
	"math"
	"time"

	"gonum.org/v1/gonum/stat"

	"tankd/hal"
)

const degree = math.Pi / 180

// GyroRow is one row of a gyro's log, about the vertical.
type GyroRow struct {
	At   time.Duration
	Rate hal.RadiansPerSecond
}

// GyroFit is what a gyro reads at rest.
type GyroFit struct {
	// Bias is the mean, and Noise the standard deviation of one sample.
	Bias, Noise hal.RadiansPerSecond
	// Still is how much of the logs was at rest. The rest was left out.
	Still time.Duration
	Notes []string
}

// window is about a second of a gyro's log.
type window struct {
	log             int
	from, to        time.Duration
	mean, deviation float64
	// sway is the deviation of the means of its tenths. Averaging removes noise, but not a hand's motion.
	sway float64
	rows float64
}

func sway(rates []float64) float64 {
	var tenths [10]float64
	for i := range tenths {
		tenths[i] = stat.Mean(rates[i*len(rates)/10:(i+1)*len(rates)/10], nil)
	}
	return stat.StdDev(tenths[:], nil)
}

// FitGyro measures a gyro wherever the logs show it at rest, and refuses logs in which it never is.
func FitGyro(logs ...Log[GyroRow]) (GyroFit, error) {
	var all []window
	for i, log := range logs {
		more := windows(log.Rows, i)
		if len(more) == 0 {
			return GyroFit{}, fmt.Errorf("%s: the log is too short: record at least two seconds at rest", log.where())
		}
		all = append(all, more...)
	}
	still, err := stillWindows(all)
	if err != nil {
		return GyroFit{}, fmt.Errorf("%s: %w", names(logs), err)
	}
	var fit GyroFit
	var rows, sum, squares float64
	for _, w := range still {
		rows += w.rows
		sum += w.mean * w.rows
		fit.Still += w.to - w.from
	}
	for _, w := range still {
		squares += square(w.deviation)*(w.rows-1) + square(w.mean-sum/rows)*w.rows
	}
	fit.Bias = hal.RadiansPerSecond(sum / rows)
	fit.Noise = hal.RadiansPerSecond(math.Sqrt(squares / (rows - 1)))
	if len(still) < len(all) {
		const note = "refused %d of %d windows, in which the gyro moves or is frozen; " +
			"it is first at rest at %.1f s in %s"
		first := still[0]
		refused := len(all) - len(still)
		fit.Notes = []string{fmt.Sprintf(note, refused, len(all), first.from.Seconds(), logs[first.log].Name)}
	}
	return fit, nil
}

// windows cuts a log into pieces of a second, or of ten rows if that is longer. The last takes in what is left over.
func windows(rows []GyroRow, log int) (list []window) {
	full := func(rows []GyroRow) bool {
		return len(rows) >= 10 && rows[len(rows)-1].At-rows[0].At >= 950*time.Millisecond
	}
	var rates []float64
	from := 0
	for i, row := range rows {
		rates = append(rates, float64(row.Rate))
		leavesEnough := i == len(rows)-1 || full(rows[i+1:])
		if full(rows[from:i+1]) && leavesEnough {
			mean, deviation := stat.MeanStdDev(rates, nil)
			list = append(list, window{log, rows[from].At, row.At, mean, deviation, sway(rates), float64(len(rates))})
			from = i + 1
			rates = rates[:0]
		}
	}
	return list
}

// stillWindows picks the windows that are as quiet as the quietest, and agree with them.
func stillWindows(all []window) ([]window, error) {
	const (
		// A gyro at rest scatters by 0.05 to 0.4 degrees a second, and a hand cannot hold one as steady as this.
		restless = 0.8 * degree
		// A fast, unfiltered gyro scatters by more, but then about a steady mean.
		noisiest = 4 * degree
		frozen   = 1e-9
		// No data sheet allows a larger bias, so beyond it is a steady turn.
		largestBias = 25 * degree
		// Warming up moves a bias by less than this.
		warming = 0.15 * degree
	)
	live := keep(all, func(w window) bool { return w.deviation > frozen })
	if len(live) == 0 {
		return nil, errors.New("the reading never changes, while a live gyro is always a little noisy: " +
			"check that it is awake")
	}
	calm := keep(live, func(w window) bool {
		onlyNoisy := w.deviation < noisiest && w.sway < restless && w.sway < w.deviation/2
		steady := w.deviation < restless || onlyNoisy
		return steady && math.Abs(w.mean) < largestBias
	})
	noise := quantileOf(calm, 0.2, func(w window) float64 { return w.deviation })
	quiet := keep(calm, func(w window) bool { return w.deviation <= noise*(1.5+3/math.Sqrt(w.rows)) })
	middle := quantileOf(quiet, 0.5, func(w window) float64 { return w.mean })
	still := keep(quiet, func(w window) bool { return math.Abs(w.mean-middle) < warming+4*noise/math.Sqrt(w.rows) })
	// A hand that turns a gyro can pause for a moment, but not for long.
	if len(still) < min(3, len(all)) || len(still) == 0 {
		return nil, errors.New("the gyro is moving, so its bias cannot be measured: " +
			"record a few seconds with the robot standing still")
	}
	return still, nil
}

func keep[T any](list []T, wanted func(T) bool) (kept []T) {
	for _, item := range list {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func quantileOf[T any](list []T, share float64, value func(T) float64) float64 {
	values := make([]float64, len(list))
	for i, item := range list {
		values[i] = value(item)
	}
	return quantile(values, share)
}
