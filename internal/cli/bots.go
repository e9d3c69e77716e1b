package cli

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tankd/bots"
	"tankd/internal/game/catalogue"
)

type botListing struct {
	Name   string         `json:"name"`
	Kind   string         `json:"kind"`
	About  string         `json:"about"`
	Params []paramListing `json:"params"`
}

type paramListing struct {
	Name  string  `json:"name"`
	About string  `json:"about"`
	Value float64 `json:"default"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
	// Choices names the values from 0 up.
	Choices []string `json:"choices,omitempty"`
}

func (a *app) botsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "bots",
		Short: "List the bots and their parameters",
		Long: "List the bots and their parameters. " +
			"Set parameters wherever a bot is named: bubonic:power=3,backtrack=0",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			var listings []botListing
			for _, bot := range a.bots {
				listings = append(listings, listBot(bot))
			}
			if asJSON {
				return a.printJSON(map[string][]botListing{"bots": listings})
			}
			return a.printBots(listings)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func listBot(bot bots.Bot) botListing {
	l := botListing{Name: bot.Name, Kind: "advanced", About: bot.About, Params: []paramListing{}}
	if bot.RunSimple != nil {
		l.Kind = "simple"
	}
	for _, p := range bot.Params {
		if len(p.Choices) > 0 {
			p.Min, p.Max = 0, float64(len(p.Choices)-1)
		}
		l.Params = append(l.Params, paramListing(p))
	}
	return l
}

func (a *app) printBots(listings []botListing) error {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, bot := range listings {
		fmt.Fprintf(table, "%s\t%s\t%s\n", bot.Name, bot.Kind, bot.About)
		for _, p := range bot.Params {
			allowed := cmp.Or(strings.Join(p.Choices, ", "), fmt.Sprintf("%g to %g", p.Min, p.Max))
			fmt.Fprintf(table, "\t\t  %s=%s: %s (%s)\n", p.Name, catalogue.Value(bots.Param(p)), p.About, allowed)
		}
	}
	return table.Flush()
}
