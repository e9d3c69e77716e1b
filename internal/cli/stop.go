package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tankd/hal/pi"
	"tankd/internal/config"
	"tankd/internal/tank/lock"
	"tankd/internal/tank/rig"
	"tankd/internal/tank/wiring"
)

func (a *app) stopCommand() *cobra.Command {
	var (
		s   settings
		hal string
	)
	cmd := &cobra.Command{
		Use:   "stop",
		Short: "Stop the real tank, whether or not tankd is running",
		Long: "Disarm every tankd on this computer that is driving hardware, or with --config only the one that is driving that tank.\n" +
			"Then set every output of the configured tank to zero.\n" +
			"While a chip does not answer, keep trying until a second Ctrl-C.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if !strings.EqualFold(hal, "pi") {
				return usagef("tankd stop is for real hardware; stop a simulated tank with Ctrl-C or the command stop")
			}
			_, restore := guardAgainstJobControl(a.ctx)
			defer restore()
			retry, stopCounting := retryStops(a.sayLine)
			defer stopCounting()
			return a.stop(s, pi.Local(), retry)
		},
	}
	s.addFlags(cmd)
	cmd.Flags().StringVar(&hal, "hal", "pi", "only pi: the configured hardware")
	return cmd
}

// stop does all that it can before it complains, since a slip in a file must not leave a moving tank out of reach.
func (a *app) stop(s settings, host pi.Host, retry wiring.Retry) error {
	c, slip := config.Salvage(s.file, s.sets)
	everyTank := slip != nil || s.file == "" && len(s.sets) == 0
	var (
		disarmed       int
		owned, silent  bool
		unreached, err error
	)
	try := func() (done bool, reason error) {
		if everyTank {
			disarmed, unreached = lock.StopAll()
		}
		owned, err = rig.Stop(c, host)
		// A running tankd cannot confirm while a chip is silent, so it is asked once more when the chip is back.
		wasSilent := silent
		silent = errors.Is(err, pi.ErrNoAnswer)
		return (!silent && !wasSilent) || serviceEndedInOrder(), err
	}
	if err := retry.Until(try); err != nil {
		return err
	}
	if owned || disarmed > 0 {
		fmt.Fprintln(a.stdout, "The running tankd is disarmed.")
	}
	switch {
	case errors.Is(err, wiring.ErrNone) && (disarmed > 0 || slip != nil):
		err = nil
	case err == nil && slip != nil:
		fmt.Fprintln(a.stdout, "The outputs that the configuration's valid keys name are at zero.")
	case err == nil:
		fmt.Fprintln(a.stdout, "Every output is at zero.")
	}
	return errors.Join(unreached, err, usage(slip))
}

// serviceEndedInOrder reports whether this is the stop that systemd runs after a tankd that was neither killed nor
// crashed. That one has done its own retrying, or never opened the hardware. Waiting here for a chip that is not
// fitted would keep the service from ever ending.
func serviceEndedInOrder() bool {
	const goCrash = "2"
	killed := os.Getenv("EXIT_CODE") == "killed" || os.Getenv("EXIT_CODE") == "dumped"
	return inService() && !killed && os.Getenv("EXIT_STATUS") != goCrash
}
