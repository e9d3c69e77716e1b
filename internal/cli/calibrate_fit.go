package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tankd/hal"
	"tankd/internal/calibrate/logfile"
	"tankd/internal/quantity"
)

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
	odometry := a.fitKind("odometry",
		"Fit wheel diameters and track width to left_ticks, right_ticks, x_m, y_m and heading_rad", robot.fit)
	odometry.Flags().Float64Var(&robot.ticksPerTurn, "ticks-per-turn", 0, "encoder ticks for one turn of a wheel")
	odometry.Flags().Var(&robot.diameter, "wheel-diameter",
		"the nominal wheel diameter, such as 84mm; a bare number is metres")
	odometry.Flags().Var(&robot.width, "track-width",
		"the nominal distance between the wheels, such as 20cm; a bare number is metres")
	cmd.AddCommand(
		a.fitKind("motor", "Fit kS, kV and kA to time_s, volts, position_m and velocity_mps", logfile.FitMotor),
		a.fitKind("gyro", "Fit bias and noise to time_s and gz_dps", logfile.FitGyro),
		odometry)
	return cmd
}

func (a *app) fitKind(kind, short string, fit func(files []string) (logfile.Fit, error)) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: kind + " FILE.csv...", Short: short, Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, files []string) error {
			result, err := interruptible(a, func() (logfile.Fit, error) { return fit(files) })
			if err != nil {
				return err
			}
			for _, note := range result.Notes {
				fmt.Fprintln(a.stderr, "Note:", note)
			}
			if asJSON {
				return a.printJSON(result.Figures)
			}
			_, err = fmt.Fprint(a.stdout, result.Figures)
			return err
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

// interruptible lets Ctrl-C end the process during a long fit, whose goroutine ends with it.
func interruptible(a *app, fit func() (logfile.Fit, error)) (logfile.Fit, error) {
	var result logfile.Fit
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
		return logfile.Fit{}, a.ctx.Err()
	}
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

func (n *nominalRobot) fit(files []string) (logfile.Fit, error) {
	ticksGiven := n.ticksPerTurn >= 1 && n.ticksPerTurn < 1e9
	sizesGiven := n.diameter.Length > 0 && n.width.Length > 0
	if !ticksGiven || !sizesGiven {
		return logfile.Fit{}, usagef("give the robot's nominal figures, each above zero: " +
			"--ticks-per-turn 1320 --wheel-diameter 50mm --track-width 15cm")
	}
	if max(n.diameter.Length, n.width.Length) > 5 {
		return logfile.Fit{}, usagef("no robot has wheels of %v, %v apart: add the unit, as in 84mm",
			n.diameter.Length, n.width.Length)
	}
	return logfile.FitOdometry(files, n.ticksPerTurn, hal.Metres(n.diameter.Length), hal.Metres(n.width.Length))
}
