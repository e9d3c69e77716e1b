package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tankd/hal/pi"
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
		Long:  "Disarm the tankd that is driving the configured hardware, if there is one, and then set every output to zero.",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if !strings.EqualFold(hal, "pi") {
				return usagef("tankd stop is for real hardware; stop a simulated tank with Ctrl-C or the command stop")
			}
			c, err := s.load()
			if err != nil {
				// A slip in the file must not leave a running tank out of reach.
				if rig.StopHeader() {
					fmt.Fprintln(a.stdout, "The running tankd is disarmed.")
				}
				return err
			}
			owned, err := rig.Stop(c, pi.Local())
			if owned {
				fmt.Fprintln(a.stdout, "The running tankd is disarmed.")
			}
			if err == nil {
				_, err = fmt.Fprintln(a.stdout, "Every output is at zero.")
			}
			return err
		},
	}
	s.addFlags(cmd)
	cmd.Flags().StringVar(&hal, "hal", "pi", "only pi: the configured hardware")
	return cmd
}
