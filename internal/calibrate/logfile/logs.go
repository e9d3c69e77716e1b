package logfile

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"tankd/hal"
	"tankd/internal/calibrate/measure"
)

// Format is one kind of log: its columns, of which the first is the time, and how they make a row.
type Format[Row any] struct {
	layout
	row func(at time.Duration, values []float64) Row
}

// The logs that can be fitted.
var (
	Motor = Format[measure.MotorRow]{
		layout{
			columns: []column{timeColumn, voltsColumn, positionColumn, velocityColumn},
			either:  []string{"position_m", "velocity_mps"},
		},
		func(at time.Duration, v []float64) measure.MotorRow {
			return measure.MotorRow{
				At: at, Volts: hal.Volts(v[1]), Position: hal.Metres(v[2]), Speed: hal.MetresPerSecond(v[3]),
			}
		},
	}
	Gyro = Format[measure.GyroRow]{
		layout{columns: []column{timeColumn, rateColumn}},
		func(at time.Duration, v []float64) measure.GyroRow {
			return measure.GyroRow{At: at, Rate: hal.RadiansPerSecond(v[1])}
		},
	}
	Odometry = Format[measure.OdometryRow]{
		layout{
			columns:  []column{timeColumn, leftColumn, rightColumn, xColumn, yColumn, headingColumn},
			optional: []string{"time_s", "heading_rad"},
		},
		func(_ time.Duration, v []float64) measure.OdometryRow {
			pose := hal.Pose{X: hal.Metres(v[3]), Y: hal.Metres(v[4]), Heading: hal.Radians(v[5])}
			return measure.OdometryRow{Left: v[1], Right: v[2], Pose: pose}
		},
	}
)

// Load reads a log from each file.
func (f Format[Row]) Load(files ...string) ([]measure.Log[Row], error) {
	logs := make([]measure.Log[Row], len(files))
	for i, name := range files {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		logs[i], err = f.Read(name, file)
		file.Close()
		if err != nil {
			return nil, err
		}
	}
	return logs, nil
}

// Read reads one log, whose times then count from its first row.
func (f Format[Row]) Read(name string, from io.Reader) (measure.Log[Row], error) {
	log := measure.Log[Row]{Name: name}
	var c clock
	err := readTable(name, from, f.layout, func(line int, values []float64) error {
		log.FirstLine = cmp.Or(log.FirstLine, line)
		log.LastLine = line
		at, err := c.read(values[0])
		log.Rows = append(log.Rows, f.row(at, values))
		return err
	})
	return log, err
}

// clock turns a log's time stamps into times that never go back.
type clock struct {
	started       bool
	first, latest float64
}

func (c *clock) read(stamp float64) (time.Duration, error) {
	// Stamps taken on arrival come a little out of order.
	const jitter, longest = 0.1, 1e7
	switch {
	case math.IsNaN(stamp):
		return 0, nil
	case !c.started:
		c.started = true
		c.first, c.latest = stamp, stamp
	case stamp < c.latest-jitter:
		return 0, fmt.Errorf("time_s goes back from %v to %v: "+
			"sort the rows by time, and give each run a file of its own", c.latest, stamp)
	case stamp-c.first > longest:
		return 0, fmt.Errorf("time_s jumps from %v to %v: give the time in seconds", c.latest, stamp)
	}
	c.latest = max(c.latest, stamp)
	return time.Duration(math.Round((c.latest - c.first) * float64(time.Second))), nil
}
