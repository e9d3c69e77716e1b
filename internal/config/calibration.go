package config

import (
	"path/filepath"
	"strings"
)

// Calibration says which measured model replaces the nominal one.
type Calibration struct {
	Enabled bool   `key:"enabled" default:"true" help:"Whether to use a calibration. Without one, the tank section is the model."`
	Floor   string `key:"floor" default:"default" help:"The floor that the tank is on, such as carpet. Each has a calibration of its own."`
	Folder  Path   `key:"folder" unset:"NAME.calibrations, beside the configuration NAME.toml" help:"Where a real tank's calibrations are kept."`
	File    Path   `key:"file" unset:"the floor's on a real tank, and none on the simulator" help:"The calibration to use."`
}

// check also folds the floor's case, since some file systems do.
func (k *Calibration) check(c *Config) error {
	if !safeInTopic.MatchString(k.Floor) {
		return c.Errorf("calibration.floor",
			"%.70q cannot name a file: use 1 to 64 letters, digits, - and _, as in club-carpet", k.Floor)
	}
	k.Floor = strings.ToLower(k.Floor)
	return nil
}

// CalibrationFolder is where this tank's calibrations are kept.
func (c Config) CalibrationFolder() (folder string, err error) {
	if c.Calibration.Folder != "" {
		return string(c.Calibration.Folder), nil
	}
	file := c.file
	if file == "" {
		file, err = UserFile()
	}
	return strings.TrimSuffix(file, filepath.Ext(file)) + ".calibrations", err
}
