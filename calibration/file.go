package calibration

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"tankd/control"
	"tankd/hal"
)

// version is that of the file format. It changes only when a file would otherwise be misread.
const version = 1

// file is the stored form, kept apart from the model so that the model can change.
type file struct {
	Version   int       `json:"version"`
	Made      time.Time `json:"made"`
	Floor     string    `json:"floor"`
	Simulated bool      `json:"simulated"`

	Left    fileTrack  `json:"left"`
	Right   fileTrack  `json:"right"`
	Scrub   hal.Volts  `json:"scrub_v"`
	Width   hal.Metres `json:"track_width_m"`
	Delay   float64    `json:"delay_s"`
	Supply  hal.Volts  `json:"supply_v"`
	Resting hal.Volts  `json:"resting_v"`
	Sag     float64    `json:"sag"`
	Gyro    fileGyro   `json:"gyro"`
	Doubt   fileDoubt  `json:"doubt"`
}

type fileTrack struct {
	Forward  fileMotor  `json:"forward"`
	Back     fileMotor  `json:"back"`
	PerCount hal.Metres `json:"metres_per_count"`
}

type fileMotor struct {
	DeadBand hal.Volts `json:"dead_band_v"`
	KS       hal.Volts `json:"ks"`
	KV       float64   `json:"kv"`
	KA       float64   `json:"ka"`
}

type fileGyro struct {
	Scale float64 `json:"scale"`
	Bias  float64 `json:"bias_dps"`
	Noise float64 `json:"noise_dps"`
}

type fileDoubt struct {
	Distance float64 `json:"distance"`
	Reverse  float64 `json:"reverse"`
	Turn     float64 `json:"turn"`
	Motors   float64 `json:"motors"`
}

// MarshalJSON writes the newest version of the file.
func (c Calibration) MarshalJSON() ([]byte, error) {
	track := func(t control.Track) fileTrack { return fileTrack{fileMotor(t.Forward), fileMotor(t.Back), t.PerCount} }
	m := c.Model
	return json.Marshal(file{
		Version: version, Made: c.Made, Floor: c.Floor, Simulated: c.Simulated,
		Left: track(m.Left), Right: track(m.Right), Scrub: m.Scrub, Width: m.Width, Delay: m.Delay.Seconds(),
		Supply: m.Supply, Resting: c.Resting, Sag: c.Sag,
		Gyro:  fileGyro{m.GyroScale, float64(c.GyroBias) / degree, float64(c.GyroNoise) / degree},
		Doubt: fileDoubt(m.Doubt),
	})
}

// UnmarshalJSON reads a file, and refuses one with an unknown key or a figure that no tank has.
func (c *Calibration) UnmarshalJSON(data []byte) error {
	var head struct{ Version int }
	switch err := json.Unmarshal(data, &head); {
	case err != nil || head.Version < 1:
		return errors.New("it has no version, so it is not a calibration")
	case head.Version > version:
		return fmt.Errorf("it has version %d, from a newer tankd than this one, which reads version %d",
			head.Version, version)
	}
	var f file
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&f); err != nil {
		return err
	}
	track := func(t fileTrack) control.Track {
		return control.Track{Forward: control.Motor(t.Forward), Back: control.Motor(t.Back), PerCount: t.PerCount}
	}
	// The limits keep a wild figure from overflowing into one that Validate would accept.
	delay := time.Duration(math.Round(max(-1, min(f.Delay, 1e6)) * 1e9))
	read := Calibration{
		Made: f.Made, Floor: f.Floor, Simulated: f.Simulated,
		Model: control.Model{
			Left: track(f.Left), Right: track(f.Right), Scrub: f.Scrub, Width: f.Width, GyroScale: f.Gyro.Scale,
			Supply: f.Supply, Delay: delay, Doubt: control.Doubt(f.Doubt),
		},
		GyroBias: hal.RadiansPerSecond(f.Gyro.Bias * degree), GyroNoise: hal.RadiansPerSecond(f.Gyro.Noise * degree),
		Resting: f.Resting, Sag: f.Sag,
	}
	if err := read.Validate(); err != nil {
		return err
	}
	*c = read
	return nil
}
