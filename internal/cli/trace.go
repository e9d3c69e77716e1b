package cli

import (
	"bufio"
	"os"

	"github.com/spf13/cobra"

	"tankd/internal/game/trace"
)

func (a *app) traceCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "trace SCENARIO.json",
		Short: "Play scripted orders and print what each tank sees, tick by tick",
		Long: `Play scripted orders and print, as CSV, what each tank sees at every tick.
The output can be compared with a trace of the real Robocode. Give - to read standard input.`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return a.trace(args[0]) },
	}
}

func (a *app) trace(path string) error {
	input := a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return usage(err)
		}
		defer file.Close()
		input = file
	}
	scenario, err := trace.Parse(input)
	if err != nil {
		return usagef("%s: %w", path, err)
	}
	out := bufio.NewWriter(a.stdout)
	if err := scenario.Play(a.ctx, out); err != nil {
		return err
	}
	return out.Flush()
}
