// Package report writes the evidence for a calibration: its raw logs as CSV, and a page with plots.
package report

import (
	"bytes"
	_ "embed"
	"errors"
	"html/template"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"tankd/control"
	"tankd/internal/calibrate/measure"
)

// Report is one run of the procedure, whether or not it gave a calibration.
type Report struct {
	measure.Outcome
	Steps []measure.Step
	Setup control.Setup
	// Game says what unit and tick the calibration leads to.
	Game string
	// Failure is why there is no calibration, or nil.
	Failure error
}

//go:embed page.html
var pageText string

// Save writes the report's files into a folder, and returns the path of its page.
func (r Report) Save(folder string) (string, error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	save := func(name string, content func() ([]byte, error)) error {
		data, err := content()
		if err != nil {
			return err
		}
		return maybe.WriteFile(filepath.Join(folder, name), data, 0o644)
	}
	const page = "report.html"
	err := errors.Join(save("steps.csv", r.stepsCSV), save("stints.csv", r.stintsCSV), save(page, r.page))
	return filepath.Join(folder, page), err
}

func (r Report) page() ([]byte, error) {
	page, err := template.New("").Parse(pageText)
	if err != nil {
		return nil, err
	}
	view := struct {
		Report
		Fits []template.URL
		Path template.URL
	}{Report: r}
	for _, trace := range r.Traces {
		picture, err := plotTrace(trace)
		if err != nil {
			return nil, err
		}
		view.Fits = append(view.Fits, picture)
	}
	if len(r.Check.After) > 0 {
		view.Path, err = plotCheck(r.Check)
		if err != nil {
			return nil, err
		}
	}
	var text bytes.Buffer
	err = page.Execute(&text, view)
	return text.Bytes(), err
}
