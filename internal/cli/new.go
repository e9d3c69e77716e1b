package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"tankd/internal/cli/scaffold"
)

func (a *app) newCommand() *cobra.Command {
	var (
		clone  string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Make a Go module with a bot of your own",
		Long: "Make a folder that holds a Go module: " +
			`a working bot, a program that is the whole of tankd with that bot added,
and a test that fights it on the simulated tank. NAME may be a path, whose last part names the bot.

The module builds against a clone of tankd on this computer: the one that --tankd names, or else the one that holds
the working folder, or else the one that this program was built from.`,
		Example: "  tankd new mybot\n  tankd new ~/bots/mybot --tankd ~/src/tankd",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			made, err := scaffold.NewProject(args[0], clone)
			if err != nil {
				return usage(err)
			}
			if err := made.Write(); errors.Is(err, scaffold.ErrTaken) {
				return usage(err)
			} else if err != nil {
				return err
			}
			if asJSON {
				return a.printJSON(made)
			}
			_, err = fmt.Fprintf(a.stdout, "Made %s, which builds against %s.\n"+
				"The bot is in bot.go. In that folder, try:\n\n"+
				"  go run . battle %s walls\n  go test\n", made.Folder, made.Clone, made.Name)
			return err
		},
	}
	cmd.Flags().StringVar(&clone, "tankd", "", "the `DIR` of the clone of tankd to build against")
	jsonFlag(cmd, &asJSON)
	return cmd
}
