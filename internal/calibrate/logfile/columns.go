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
	spellings []string
	size      float64
}

func spelt(size float64, spellings ...string) unit { return unit{spellings, size} }

const degree = math.Pi / 180

// Only volts and ticks may go without a unit. Any other guess could be out by a thousand, and still fit well.
var (
	lengths = []unit{spelt(1, "m", "metres", "meters"), spelt(0.01, "cm"), spelt(0.001, "mm"), spelt(0.0254, "in")}
	counts  = []unit{spelt(1, "ticks", "counts", "count", "pulses", "")}

	timeColumn = column{"time_s", []string{"time", "timestamp", "elapsed", "t"},
		[]unit{spelt(1, "s", "sec", "seconds"), spelt(1e-3, "ms"), spelt(1e-6, "us", "µs", "μs"), spelt(1e-9, "ns")}}
	voltsColumn = column{"volts", []string{"volts", "voltage", "motor voltage", "applied voltage"},
		[]unit{spelt(1, "", "V", "volts"), spelt(1e-3, "mV")}}
	positionColumn = column{"position_m", []string{"position", "pos", "distance"}, lengths}
	velocityColumn = column{"velocity_mps", []string{"velocity", "vel", "speed"},
		[]unit{spelt(1, "mps", "m/s"), spelt(0.01, "cmps", "cm/s"), spelt(0.001, "mmps", "mm/s"), spelt(0.0254, "ips", "in/s")}}
	rateColumn = column{"gz_dps", []string{"gz", "gyro z", "gyr z", "wz", "yaw rate"},
		[]unit{spelt(degree, "dps", "deg/s", "degps"), spelt(1, "radps", "rad/s")}}
	leftColumn    = column{"left_ticks", []string{"left", "left encoder", "encoder left"}, counts}
	rightColumn   = column{"right_ticks", []string{"right", "right encoder", "encoder right"}, counts}
	xColumn       = column{"x_m", []string{"x"}, lengths}
	yColumn       = column{"y_m", []string{"y"}, lengths}
	headingColumn = column{"heading_rad", []string{"heading", "yaw", "theta"},
		[]unit{spelt(1, "rad", "radians"), spelt(degree, "deg", "degrees")}}
)

// find returns where among a header's keys the column is, or -1, and the size of its unit. The usual name wins.
func (c column) find(keys []string) (at int, size float64) {
	for _, name := range c.names {
		for _, u := range c.units {
			for _, spelling := range u.spellings {
				if at := slices.Index(keys, key(name+spelling)); at >= 0 {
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
