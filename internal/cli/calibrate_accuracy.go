package cli

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/spf13/cobra"

	"tankd/internal/calibrate/accuracy"
	"tankd/internal/console"
)

func (a *app) accuracyCommand() *cobra.Command {
	var study accuracy.Study
	cmd := &cobra.Command{
		Use:   "accuracy",
		Short: "Calibrate many simulated chassis, and print how accurately they then drive",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			const most = 100_000
			if study.Count < 1 || study.Count > most {
				return usagef("--count must be from 1 to %d, not %d", most, study.Count)
			}
			var done atomic.Int64
			progress := console.New(a.stderr)
			study.Progress = func() { progress.Status(fmt.Sprintf("%d of %d chassis", done.Add(1), study.Count)) }
			table, err := study.Run(a.ctx)
			progress.Status("")
			if err != nil {
				return err
			}
			if len(table.Failures) > 0 {
				err = errors.New("some chassis could not be calibrated or driven")
			}
			return errors.Join(table.Print(a.stdout), err)
		},
	}
	cmd.Flags().Uint64Var(&study.First, "first", 1, "the first chassis's number")
	cmd.Flags().Uint64Var(&study.Count, "count", 200, "how many chassis to try")
	cmd.Flags().Uint64Var(&study.Seed, "seed", 1, "fixes the simulator's noise")
	cmd.Flags().BoolVar(&study.Lidar, "lidar", false,
		"calibrate with a lidar in place of a tape, and then drive without it")
	return cmd
}
