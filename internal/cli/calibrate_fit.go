package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"tankd/hal"
	"tankd/internal/calibrate/logfile"
	"tankd/internal/calibrate/measure"
	"tankd/internal/quantity"
)

// fitted is a fit's result for programs and for people.
type fitted struct {
	object fmt.Stringer
	notes  []string
}

func (a *app) fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit motor|gyro|odometry FILE.csv...",
		Short: "Fit CSV logs from any robot, with the code that calibrates a tank",
		Args:  cobra.ArbitraryArgs,
		RunE: func(*cobra.Command, []string) error {
			return usagef("say what to fit, and then the logs: tankd calibrate fit motor|gyro|odometry FILE.csv")
		},
	}
	var robot nominalRobot
	odometry := a.fitKind("odometry", "Fit wheel diameters and track width to left_ticks, right_ticks, x_m, y_m and heading_rad", robot.fit)
	odometry.Flags().Float64Var(&robot.ticksPerTurn, "ticks-per-turn", 0, "encoder ticks for one turn of a wheel")
	odometry.Flags().Var(&robot.diameter, "wheel-diameter", "the nominal wheel diameter, such as 84mm; a bare number is metres")
	odometry.Flags().Var(&robot.width, "track-width", "the nominal distance between the wheels, such as 20cm; a bare number is metres")
	cmd.AddCommand(
		a.fitKind("motor", "Fit kS, kV and kA to time_s, volts, position_m and velocity_mps", fitMotor),
		a.fitKind("gyro", "Fit bias and noise to time_s and gz_dps", fitGyro),
		odometry)
	return cmd
}

func (a *app) fitKind(kind, short string, fit func(files []string) (fitted, error)) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: kind + " FILE.csv...", Short: short, Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, files []string) error {
			result, err := interruptible(a, func() (fitted, error) { return fit(files) })
			if err != nil {
				return err
			}
			for _, note := range result.notes {
				fmt.Fprintln(a.stderr, "Note:", note)
			}
			if asJSON {
				return a.printJSON(result.object)
			}
			_, err = fmt.Fprint(a.stdout, result.object)
			return err
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

// interruptible lets Ctrl-C end the process during a long fit, whose goroutine ends with it.
func interruptible(a *app, fit func() (fitted, error)) (fitted, error) {
	var result fitted
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = fit()
		done <- usage(err)
	}()
	select {
	case err := <-done:
		return result, err
	case <-a.ctx.Done():
		return fitted{}, a.ctx.Err()
	}
}

type motorReport struct {
	KS       hal.Volts           `json:"ks"`
	KV       float64             `json:"kv"`
	KA       float64             `json:"ka"`
	RSquared float64             `json:"r_squared"`
	RMS      hal.MetresPerSecond `json:"rms_mps"`
}

func (r motorReport) String() string {
	return fmt.Sprintf("kS  %.4g V\nkV  %.4g V s/m\nkA  %.4g V s²/m\nReplaying the volts gives the speeds with R² %.4f, and %.2g m/s RMS.\n",
		r.KS, r.KV, r.KA, r.RSquared, r.RMS)
}

func fitMotor(files []string) (fitted, error) {
	logs, err := logfile.Motor.Load(files...)
	if err != nil {
		return fitted{}, err
	}
	fit, err := measure.FitMotor(logs...)
	return fitted{motorReport{fit.KS, fit.KV, fit.KA, fit.RSquared, fit.RMS}, fit.Notes}, err
}

type gyroReport struct {
	Bias  float64 `json:"bias_dps"`
	Noise float64 `json:"noise_dps"`
	Still float64 `json:"still_s"`
}

func (r gyroReport) String() string {
	return fmt.Sprintf("bias   %.4f°/s\nnoise  %.4f°/s\nMeasured over %.1f s at rest.\n", r.Bias, r.Noise, r.Still)
}

func fitGyro(files []string) (fitted, error) {
	const degree = math.Pi / 180
	logs, err := logfile.Gyro.Load(files...)
	if err != nil {
		return fitted{}, err
	}
	fit, err := measure.FitGyro(logs...)
	return fitted{gyroReport{float64(fit.Bias) / degree, float64(fit.Noise) / degree, fit.Still.Seconds()}, fit.Notes}, err
}

type odometryReport struct {
	Width hal.Metres  `json:"track_width_m"`
	Left  hal.Metres  `json:"left_diameter_m"`
	Right hal.Metres  `json:"right_diameter_m"`
	Runs  []runErrors `json:"runs"`
}

type runErrors struct {
	File   string     `json:"file"`
	Before hal.Metres `json:"nominal_end_error_m"`
	After  hal.Metres `json:"fitted_end_error_m"`
}

func (r odometryReport) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "track width     %.6f m\nleft diameter   %.6f m\nright diameter  %.6f m\n\nEnd error of dead reckoning:\n   nominal      fitted\n",
		r.Width, r.Left, r.Right)
	for _, run := range r.Runs {
		fmt.Fprintf(&text, "%7.1f mm  %7.1f mm  %s\n", run.Before*1000, run.After*1000, run.File)
	}
	return text.String()
}

// metres is a length as a flag. Logs are in metres, so here a bare number is too.
type metres struct{ quantity.Length }

func (m *metres) Set(text string) error {
	if number, err := quantity.ParseNumber(text); err == nil {
		m.Length = quantity.Length(number)
		return nil
	}
	return m.Length.Set(text)
}

func (m *metres) String() string {
	if m.Length == 0 {
		return ""
	}
	return m.Length.String()
}

type nominalRobot struct {
	ticksPerTurn    float64
	diameter, width metres
}

func (n *nominalRobot) fit(files []string) (fitted, error) {
	if !(n.ticksPerTurn >= 1 && n.ticksPerTurn < 1e9 && n.diameter.Length > 0 && n.width.Length > 0) {
		return fitted{}, usagef("give the robot's nominal figures, each above zero: --ticks-per-turn 1320 --wheel-diameter 50mm --track-width 15cm")
	}
	if max(n.diameter.Length, n.width.Length) > 5 {
		return fitted{}, usagef("no robot has wheels of %v, %v apart: add the unit, as in 84mm", n.diameter.Length, n.width.Length)
	}
	logs, err := logfile.Odometry.Load(files...)
	if err != nil {
		return fitted{}, err
	}
	perDiameter := hal.Metres(math.Pi / n.ticksPerTurn)
	perTick := hal.Metres(n.diameter.Length) * perDiameter
	fit, err := measure.FitOdometry(measure.Geometry{Left: perTick, Right: perTick, Width: hal.Metres(n.width.Length)}, logs...)
	if err != nil {
		return fitted{}, err
	}
	report := odometryReport{Width: fit.Width, Left: fit.Left / perDiameter, Right: fit.Right / perDiameter}
	for i, file := range files {
		report.Runs = append(report.Runs, runErrors{file, fit.Before[i], fit.After[i]})
	}
	return fitted{report, fit.Notes}, nil
}
