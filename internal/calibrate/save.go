package calibrate

import (
	"errors"
	"fmt"
	"math"
	"time"

	"tankd/hal"
	"tankd/internal/calibrate/report"
	"tankd/internal/field"
	"tankd/internal/tank/calfile"
)

// Saved is a calibration on the disk.
type Saved struct {
	report.Report
	// Scale is the configured field as the calibrated tank would play it. It has no unit if it does not suit the tank.
	Scale field.Scale
	// File and Page are the paths of the calibration and of its report.
	File, Page string
	// Previous is where the calibration that File held has gone, or "".
	Previous string
}

// Save writes a calibration to a file, with its report beside it. If the evidence has a Failure, Save writes only the
// report, and returns the failure.
func (s *Session) Save(evidence report.Report, path string) (Saved, error) {
	evidence.Calibration.Made = time.Now().Truncate(time.Second)
	if failure := evidence.Failure; failure != nil {
		page, err := evidence.Save(calfile.Beside(path, "refused"))
		failure = fmt.Errorf("%w\nAny earlier calibration stays. What was measured is in %s", failure, page)
		return Saved{}, errors.Join(failure, err)
	}
	noSpeedLimit := hal.MetresPerSecond(math.Inf(1))
	scale, err := field.NewScale(s.rig.Config, evidence.Calibration.ModelFor(evidence.Setup), noSpeedLimit)
	evidence.Game = scale.String()
	if err != nil {
		evidence.Game = err.Error()
	}
	previous, fileErr := calfile.Save(path, evidence.Calibration)
	page, pageErr := evidence.Save(calfile.Beside(path, "report"))
	saved := Saved{Report: evidence, Scale: scale, File: path, Page: page, Previous: previous}
	return saved, errors.Join(fileErr, pageErr)
}
