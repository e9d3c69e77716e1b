package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tankd/calibration"
	"tankd/hal"
	"tankd/internal/calibrate"
	"tankd/internal/calibrate/measure"
	"tankd/internal/calibrate/report"
	"tankd/internal/config"
	"tankd/internal/daemon"
	"tankd/internal/field"
	"tankd/internal/tank/calfile"
	"tankd/internal/tank/rig"
)

type calibrateOptions struct {
	tankOptions
	out    string
	asJSON bool
}

type calibrateReport struct {
	File     string              `json:"file"`
	Report   string              `json:"report"`
	Seconds  float64             `json:"duration_s"`
	RSquared float64             `json:"r_squared"`
	CheckGap hal.Metres          `json:"check_gap_m"`
	TopSpeed hal.MetresPerSecond `json:"top_speed_mps"`
	Gains    report.Gains        `json:"gains"`
	// Unit and Tick are left out if the configured field does not suit the tank.
	Unit        hal.Metres              `json:"unit_m,omitzero"`
	Tick        float64                 `json:"tick_s,omitzero"`
	Calibration calibration.Calibration `json:"calibration"`
	// Slope is left out if there is no accelerometer.
	Slope    *hal.Radians `json:"slope_rad,omitempty"`
	Warnings []string     `json:"warnings,omitempty"`
}

func newCalibrateReport(r report.Report, scale field.Scale, file, page string) calibrateReport {
	lasted := r.Steps[len(r.Steps)-1].Readings.Now - r.Steps[0].Readings.Now
	summary := calibrateReport{
		File: file, Report: page, Seconds: lasted.Seconds(), RSquared: r.RSquared, CheckGap: r.Check.Gap,
		TopSpeed: r.Calibration.TopSpeed(), Gains: r.Gains(), Unit: scale.Unit, Tick: scale.Tick.Seconds(),
		Calibration: r.Calibration, Warnings: r.Warnings(),
	}
	if r.Setup.Accelerometer {
		summary.Slope = &r.Slope
	}
	return summary
}

func (a *app) calibrateCommand() *cobra.Command {
	var o calibrateOptions
	cmd := &cobra.Command{
		Use:   "calibrate",
		Short: "Measure a tank, so that it drives accurately",
		Long: `Measure a tank's gyro, motors and tracks, check the result with a short drive, and save it with a report.
It takes a few minutes, a clear square of 1.5 m, and a tape measure unless a lidar sees four walls.
Ctrl-C stops it at any time.
A real tank uses its calibration from then on. On the simulator a simulated person holds the tape.`,
		Example: `  tankd calibrate --hal pi
  tankd calibrate --hal pi --set calibration.floor=carpet
  tankd calibrate --chassis 7 --out seven.json
  tankd calibrate --chassis 7 --set lidar.model=ld19`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.calibrate(&o) },
	}
	o.addFlags(cmd)
	o.addArmFlag(cmd)
	cmd.Flags().StringVar(&o.out, "out", "", "save to this `FILE` (default: where the tank looks for it)")
	jsonFlag(cmd, &o.asJSON)
	cmd.AddCommand(a.fitCommand(), a.accuracyCommand())
	return cmd
}

// destination keeps a simulated tank's calibration away from where a real tank looks for its own.
func (o *calibrateOptions) destination(c config.Config) (string, error) {
	switch {
	case o.out != "":
		return o.out, nil
	case o.real() && c.Calibration.File != "":
		return string(c.Calibration.File), nil
	case o.real():
		return rig.FloorFile(c)
	}
	folder, err := c.CalibrationFolder()
	return filepath.Join(folder, "simulated", fmt.Sprintf("chassis-%d-%s.json", o.simulation.Chassis, c.Calibration.Floor)), err
}

func (a *app) calibrate(o *calibrateOptions) error {
	c, err := o.load()
	if err != nil {
		return err
	}
	path, err := o.destination(c)
	if err == nil {
		err = calfile.Prepare(path)
	}
	if err != nil {
		return usagef("the calibration could not be saved: %w: choose another place with --out", err)
	}
	r, c, err := a.runProcedure(o, c)
	if len(r.Steps) == 0 {
		return err
	}
	r.Calibration.Made, r.Failure = time.Now().Truncate(time.Second), err
	if err != nil {
		page, saveErr := r.Save(calfile.Beside(path, "refused"))
		return errors.Join(fmt.Errorf("%w\nAny earlier calibration stays. What was measured is in %s", err, page), saveErr)
	}
	scale, err := field.NewScale(c, r.Calibration.ModelFor(r.Setup), hal.MetresPerSecond(math.Inf(1)))
	if r.Game = scale.String(); err != nil {
		r.Game = err.Error()
	}
	return a.keep(o, r, scale, path)
}

// runProcedure returns the evidence, even with an error, and the configuration that the tank ran by.
func (a *app) runProcedure(o *calibrateOptions, c config.Config) (r report.Report, _ config.Config, err error) {
	file, isFile := a.stdin.(*os.File)
	atTerminal := isFile && term.IsTerminal(int(file.Fd()))
	if o.real() {
		c.Calibration.Enabled = false // a damaged calibration must not stand in the way of a new one
	} else if !c.IsSet("mqtt.url") {
		c.MQTT.URL = config.Off // it would be over before anyone could subscribe
	}
	var tank *calibrate.Tank
	o.simulation.OpenFloor, o.attach = true, func(r *rig.Rig) { tank = calibrate.Attach(r) }
	// The questions need whole lines, so the daemon is not to listen for Enter.
	deaf := *a
	deaf.stdin = nil
	err = deaf.withTank(&o.tankOptions, c, daemon.Options{}, func(d *daemon.Daemon) error {
		if o.real() && !o.arm && !atTerminal {
			return usagef("there is no terminal at which to ask before the tank moves: add --arm")
		}
		return d.Do("calibrate", func(ctx context.Context) error {
			surveyor, err := a.readySurveyor(ctx, o, d, tank, atTerminal)
			if err != nil {
				return err
			}
			r.Outcome, err = tank.Run(ctx, surveyor, func(stage, of int, doing string) {
				d.Console.Sayf("[%s%s] %d of %d: %s", strings.Repeat("#", stage), strings.Repeat(".", of-stage), stage, of, doing)
			})
			r.Steps, r.Setup, c = tank.Steps(), d.Rig.Setup, d.Rig.Config
			return err
		})
	})
	return r, c, err
}

// readySurveyor returns once the tank is in its place and armed.
func (a *app) readySurveyor(ctx context.Context, o *calibrateOptions, d *daemon.Daemon, tank *calibrate.Tank, atTerminal bool) (measure.Surveyor, error) {
	var person *calibrate.Terminal
	if o.real() {
		person = calibrate.NewTerminal(a.stdin, atTerminal, d.Console)
	}
	if d.Rig.Perception != nil {
		if !o.real() {
			d.Rig.World.WallIn()
		} else if err := person.Clear(ctx, o.arm); err != nil {
			return nil, err
		}
		walls, err := tank.Walls(ctx)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err == nil {
			d.Console.Sayf("The lidar sees four walls, so there is nothing to tape.")
			return walls, d.Arm(ctx)
		}
		d.Console.Sayf("This calibration needs a tape measure, because %v.", err)
	}
	if !o.real() {
		return calibrate.SimulatedPerson(d.Rig, o.simulation.Seed), d.Arm(ctx)
	}
	// Whoever counted on the lidar has laid no line, so is asked even with --arm.
	if err := person.Prepare(ctx, o.arm && d.Rig.Perception == nil); err != nil {
		return nil, err
	}
	return person, d.Arm(ctx)
}

func (a *app) keep(o *calibrateOptions, r report.Report, scale field.Scale, path string) error {
	previous, err := calfile.Save(path, r.Calibration)
	page, reportErr := r.Save(calfile.Beside(path, "report"))
	if err := errors.Join(err, reportErr); err != nil {
		return err
	}
	// Warnings come last, where they are seen.
	defer func() {
		for _, warning := range r.Warnings() {
			fmt.Fprintf(a.stderr, "Warning: %s.\n", warning)
		}
	}()
	if o.asJSON {
		return a.printJSON(newCalibrateReport(r, scale, path, page))
	}
	said := "Saved as " + path
	if previous != "" {
		said += ", and the one before as " + previous
	}
	said += "\nThe report, with plots and raw logs, is " + page
	twin := o.simulation.Twin && o.simulation.Calibration != nil
	if !o.real() && !twin {
		said += fmt.Sprintf("\nTo drive by it, add: --chassis %d --calibration %s", o.simulation.Chassis, path)
	} else if twin || o.out != "" {
		said += "\nTo drive by it, add: --calibration " + path
	}
	err = r.Print(a.stdout)
	_, printErr := fmt.Fprintln(a.stdout, said)
	return errors.Join(err, printErr)
}
