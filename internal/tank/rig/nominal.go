package rig

import (
	"tankd/control"
	"tankd/internal/config"
)

// NominalModel is how the motors of the configured tank drive, as far as is known without a calibration.
func NominalModel(c config.Config) control.Model { return nominal(c, c.Encoders.Enabled) }
