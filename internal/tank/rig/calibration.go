package rig

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"

	"tankd/calibration"
	"tankd/control"
	"tankd/hal"
	"tankd/internal/config"
	"tankd/internal/tank/calfile"
	"tankd/sim"
)

// NamedCalibration is the one in the file that the configuration names, or nil if it names none.
func NamedCalibration(c config.Config) (*calibration.Calibration, error) {
	if !c.Calibration.Enabled || c.Calibration.File == "" {
		return nil, nil
	}
	measured, err := calfile.Load(string(c.Calibration.File))
	if err != nil {
		return nil, c.Errorf("calibration.file", "%w", err)
	}
	return measured, nil
}

// FloorFile is where a real tank keeps its calibration for the configured floor.
func FloorFile(c config.Config) (string, error) {
	folder, err := c.CalibrationFolder()
	return filepath.Join(folder, c.Calibration.Floor+".json"), err
}

// storedCalibration is what a real tank drives by, or nil if it has yet to be calibrated.
func storedCalibration(c config.Config) (*calibration.Calibration, error) {
	load := NamedCalibration
	if c.Calibration.Enabled && c.Calibration.File == "" {
		load = floorCalibration
	}
	measured, err := load(c)
	if measured != nil && measured.Simulated {
		return nil, c.Errorf("calibration.file",
			"the calibration is of a simulated tank, and would misguide a real one: run tankd calibrate --hal pi")
	}
	return measured, err
}

// floorCalibration is the one kept for the configured floor. It may be missing, unless the user has named the floor.
func floorCalibration(c config.Config) (*calibration.Calibration, error) {
	path, err := FloorFile(c)
	if err != nil {
		return nil, nil //nolint:nilerr // a user with no folder for calibrations has none
	}
	measured, err := calfile.Load(path)
	missing := errors.Is(err, fs.ErrNotExist)
	floorIsNamed := c.IsSet("calibration.floor") && c.Calibration.Floor != "default"
	switch {
	case missing && floorIsNamed:
		return nil, c.Errorf("calibration.floor",
			"there is no %s: check the name, or run tankd calibrate --hal pi on this floor", path)
	case missing:
		return nil, nil
	case err != nil:
		return nil, c.Errorf("calibration.floor", "%w", err)
	}
	return measured, nil
}

// CalibrationNote says which calibration the tank drives by, if any.
func (r *Rig) CalibrationNote() string {
	if r.Calibration == nil {
		return ""
	}
	note := fmt.Sprintf("Using the calibration of %s for the floor %.64q.",
		r.Calibration.Made.Format("2 January 2006"), r.Calibration.Floor)
	if r.Config.Encoders.Enabled && !r.Calibration.HasEncoders() {
		note += " It was made without encoders, so they are not used: calibrate again to use them."
	}
	return note
}

// Twin is the chassis that drives as a calibration says. What no calibration measures, such as size, comes from like.
func Twin(c calibration.Calibration, like sim.Chassis) sim.Chassis {
	twin, m := like, c.Model
	// The model's distances are over the ground, so the twin slips only as much as one track does more than the other.
	perCount := max(m.Left.PerCount, m.Right.PerCount)
	track := func(t control.Track) sim.Track {
		grip := 1.0
		if c.HasEncoders() {
			grip = float64(t.PerCount / perCount)
		}
		motor := func(m control.Motor) sim.Motor {
			return sim.Motor{DeadBand: m.DeadBand, KS: m.KS, KV: m.KV * grip, KA: m.KA * grip}
		}
		return sim.Track{Forward: motor(t.Forward), Back: motor(t.Back), Slip: 1 - grip}
	}
	twin.Left, twin.Right, twin.Scrub = track(m.Left), track(m.Right), m.Scrub
	if c.HasEncoders() {
		twin.CountsPerTurn = math.Pi * float64(twin.Sprocket/perCount)
	}
	twin.Skid, twin.GyroBias, twin.GyroScale = float64(m.Width/twin.Spacing), c.GyroBias, m.GyroScale

	// Without a monitor, the sag is already in the motors' figures.
	const packOhms = 0.15 // of the simulator's battery
	twin.WindingOhms = packOhms / max(c.Sag, 1e-9)
	resting := c.Resting
	if resting == 0 {
		resting = m.Supply
	}
	// A pack rests a little off its nominal voltage, so that is adjusted until the twin's pack rests as measured.
	twin.Battery = resting
	for range 2 {
		twin.Battery *= resting / restingVolts(twin)
	}
	return twin
}

func restingVolts(chassis sim.Chassis) hal.Volts {
	supply, _ := sim.New(chassis, 0).Devices().Battery.Supply() // a simulated monitor cannot fail
	return supply.Voltage
}
