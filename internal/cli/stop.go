package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tankd/hal/pi"
	"tankd/internal/config"
	"tankd/internal/hardware"
	"tankd/internal/owner"
	"tankd/internal/rig"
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
			"Then set every output of the configured tank to zero.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if !strings.EqualFold(hal, "pi") {
				return usagef("tankd stop is for real hardware; stop a simulated tank with Ctrl-C or the command stop")
			}
			return a.stop(s)
		},
	}
	s.addFlags(cmd)
	cmd.Flags().StringVar(&hal, "hal", "pi", "only pi: the configured hardware")
	return cmd
}

// stop does all that it can before it complains, since a slip in a file must not leave a moving tank out of reach.
func (a *app) stop(s settings) error {
	c, slip := config.Salvage(s.file, s.sets)
	var (
		disarmed  int
		unreached error
	)
	if slip != nil || s.file == "" && len(s.sets) == 0 {
		disarmed, unreached = owner.StopAll()
	}
	owned, err := rig.Stop(c, pi.Local())
	if owned || disarmed > 0 {
		fmt.Fprintln(a.stdout, "The running tankd is disarmed.")
	}
	switch {
	case errors.Is(err, hardware.ErrNone) && (disarmed > 0 || slip != nil):
		err = nil
	case err == nil && slip != nil:
		fmt.Fprintln(a.stdout, "The outputs that the configuration's valid keys name are at zero.")
	case err == nil:
		fmt.Fprintln(a.stdout, "Every output is at zero.")
	}
	return errors.Join(unreached, err, usage(slip))
}
