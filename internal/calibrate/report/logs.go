package report

import (
	"bytes"
	"encoding/csv"
	"strconv"
)

func decimal[T ~float64](value T, places int) string {
	return strconv.FormatFloat(float64(value), 'f', places, 64)
}

func asCSV(rows [][]string) ([]byte, error) {
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(rows)
	return text.Bytes(), err
}

// stepsCSV is every reading and duty, uncorrected. A sensor that is not fitted has empty cells.
func (r Report) stepsCSV() ([]byte, error) {
	rows := [][]string{{
		"time_s", "left_duty", "right_duty", "gyro_time_s", "gz_dps", "turned_deg",
		"ticks_time_s", "left_ticks", "right_ticks", "battery_v", "accel_x_mps2", "accel_y_mps2",
	}}
	for _, step := range r.Steps {
		in, counts, battery := step.Readings, []string{"", "", ""}, ""
		if r.Setup.Encoders {
			counts[0] = decimal(in.Travel.At.Seconds(), 4)
			counts[1] = strconv.FormatInt(int64(in.Travel.Left), 10)
			counts[2] = strconv.FormatInt(int64(in.Travel.Right), 10)
		}
		if r.Setup.Battery {
			battery = decimal(in.Supply.Voltage, 3)
		}
		accel := []string{"", ""}
		if r.Setup.Accelerometer {
			accel = []string{decimal(in.Acceleration.X, 3), decimal(in.Acceleration.Y, 3)}
		}
		rows = append(rows, []string{
			decimal(in.Now.Seconds(), 4), decimal(step.Outputs.Left, 4), decimal(step.Outputs.Right, 4),
			decimal(in.Rotation.At.Seconds(), 4),
			decimal(in.Rotation.Rate/degree, 4), decimal(in.Rotation.Turned/degree, 4),
			counts[0], counts[1], counts[2], battery, accel[0], accel[1],
		})
	}
	return asCSV(rows)
}

// stintsCSV says when each manoeuvre was, and how long the tape or the lidar made it.
func (r Report) stintsCSV() ([]byte, error) {
	rows := [][]string{{"stint", "from_s", "to_s", "taped_m"}}
	for _, stint := range r.Stints {
		taped := ""
		if stint.Taped != 0 {
			taped = decimal(stint.Taped, 4)
		}
		from, to := r.Steps[stint.From].Readings.Now, r.Steps[stint.To].Readings.Now
		rows = append(rows, []string{stint.Name, decimal(from.Seconds(), 4), decimal(to.Seconds(), 4), taped})
	}
	return asCSV(rows)
}
