package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tankd/internal/match/protocol"
)

// matchOptions is the flags that host and join share.
type matchOptions struct {
	match, body string
	asJSON      bool
}

func (o *matchOptions) addFlags(cmd *cobra.Command, body, aboutBody string) {
	cmd.Flags().StringVar(&o.match, "match", protocol.DefaultMatch,
		"the match's `NAME`, where a broker carries several")
	cmd.Flags().StringVar(&o.body, "body", body, aboutBody)
	jsonFlag(cmd, &o.asJSON)
}

func (o *matchOptions) check(bodies ...string) error {
	o.match, o.body = strings.ToLower(o.match), strings.ToLower(o.body)
	switch {
	case !protocol.IsName(o.match):
		return usagef("--match must be 1 to 64 letters, digits, - and _, not %.70q", o.match)
	case !slices.Contains(bodies, o.body):
		return usagef("--body must be %s, not %.70q", strings.Join(bodies, " or "), o.body)
	}
	return nil
}
