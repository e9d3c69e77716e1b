package logfile

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// column is a quantity that a fit reads. A header names it by one of its names and then one of its units.
type column struct {
	// usual is the header that the docs and messages give.
	usual string
	names []string
	units []unit
}

// unit is some ways to write one, and its size in SI units.
type unit struct {
	symbols []string
	size    float64
}

func unitOf(size float64, symbols ...string) unit { return unit{symbols, size} }

const degree = math.Pi / 180

// Only volts and ticks may go without a unit. Any other guess could be out by a thousand, and still fit well.
var (
	lengths = []unit{unitOf(1, "m", "metres", "meters"), unitOf(0.01, "cm"), unitOf(0.001, "mm"), unitOf(0.0254, "in")}
	counts  = []unit{unitOf(1, "ticks", "counts", "count", "pulses", "")}
	times   = []unit{
		unitOf(1, "s", "sec", "seconds"), unitOf(1e-3, "ms"), unitOf(1e-6, "us", "µs", "μs"), unitOf(1e-9, "ns"),
	}
	voltages = []unit{unitOf(1, "", "V", "volts"), unitOf(1e-3, "mV")}
	speeds   = []unit{
		unitOf(1, "mps", "m/s"), unitOf(0.01, "cmps", "cm/s"), unitOf(0.001, "mmps", "mm/s"),
		unitOf(0.0254, "ips", "in/s"),
	}
	rates  = []unit{unitOf(degree, "dps", "deg/s", "degps"), unitOf(1, "radps", "rad/s")}
	angles = []unit{unitOf(1, "rad", "radians"), unitOf(degree, "deg", "degrees")}

	timeColumn     = column{"time_s", []string{"time", "timestamp", "elapsed", "t"}, times}
	voltsColumn    = column{"volts", []string{"volts", "voltage", "motor voltage", "applied voltage"}, voltages}
	positionColumn = column{"position_m", []string{"position", "pos", "distance"}, lengths}
	velocityColumn = column{"velocity_mps", []string{"velocity", "vel", "speed"}, speeds}
	rateColumn     = column{"gz_dps", []string{"gz", "gyro z", "gyr z", "wz", "yaw rate"}, rates}
	leftColumn     = column{"left_ticks", []string{"left", "left encoder", "encoder left"}, counts}
	rightColumn    = column{"right_ticks", []string{"right", "right encoder", "encoder right"}, counts}
	xColumn        = column{"x_m", []string{"x"}, lengths}
	yColumn        = column{"y_m", []string{"y"}, lengths}
	headingColumn  = column{"heading_rad", []string{"heading", "yaw", "theta"}, angles}
)

// find returns where among a header's keys the column is, or -1, and the size of its unit. The usual name wins.
func (c column) find(keys []string) (at int, size float64) {
	for _, name := range c.names {
		for _, u := range c.units {
			for _, symbol := range u.symbols {
				if at := slices.Index(keys, key(name+symbol)); at >= 0 {
					return at, u.size
				}
			}
		}
	}
	return -1, 0
}

// withoutUnit returns where among a header's keys the column's bare name is, or -1.
func (c column) withoutUnit(keys []string) int {
	return slices.IndexFunc(keys, func(k string) bool {
		return slices.ContainsFunc(c.names, func(name string) bool { return key(name) == k })
	})
}

// key is a column's name without case, spaces or punctuation, so that "Time (s)" is time_s.
func key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.ReplaceAll(name, "°", "deg"))
}
