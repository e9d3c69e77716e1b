package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"tankd/bots"
	"tankd/internal/cli/scaffold"
	"tankd/internal/game/catalogue"
)

type newBot struct {
	Name   string `json:"name"`
	Folder string `json:"folder"`
	Clone  string `json:"tankd"`
}

func (a *app) newCommand() *cobra.Command {
	var (
		clone  string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Make a Go module with a bot of your own",
		Long: `Make a folder that holds a Go module: a working bot, a program that is the whole of tankd with that bot added,
and a test that fights it on the simulated tank. NAME may be a path, whose last part names the bot.

The module builds against a clone of tankd on this computer: the one that --tankd names, or else the one that holds
the working folder, or else the one that this program was built from.`,
		Example: "  tankd new mybot\n  tankd new ~/bots/mybot --tankd ~/src/tankd",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			made, err := makeBot(args[0], clone)
			if err != nil {
				return err
			}
			if asJSON {
				return a.printJSON(made)
			}
			_, err = fmt.Fprintf(a.stdout, "Made %s, which builds against %s.\nThe bot is in bot.go. In that folder, try:\n\n"+
				"  go run . battle %s walls\n  go test\n", made.Folder, made.Clone, made.Name)
			return err
		},
	}
	cmd.Flags().StringVar(&clone, "tankd", "", "the `DIR` of the clone of tankd to build against")
	jsonFlag(cmd, &asJSON)
	return cmd
}

func makeBot(folder, clone string) (made newBot, err error) {
	if folder == "" {
		return made, usagef("the name is empty; give one such as mybot")
	}
	if made.Folder, err = filepath.Abs(folder); err != nil {
		return made, err
	}
	made.Name = strings.ToLower(filepath.Base(made.Folder))
	// The new program would refuse a name that is malformed or a built-in bot's, so try it in the same way.
	if _, err := catalogue.New(bots.Bot{Name: made.Name, Run: func(*bots.Tank) {}}); err != nil {
		return made, usage(err)
	}
	if made.Clone, err = scaffold.FindClone(clone); err != nil {
		return made, usage(err)
	}
	module, err := scaffold.New(made.Name, made.Clone)
	if err != nil {
		return made, usage(err)
	}
	if err = module.Write(made.Folder); errors.Is(err, scaffold.ErrTaken) {
		err = usage(err)
	}
	return made, err
}
