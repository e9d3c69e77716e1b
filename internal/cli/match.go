package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tankd/control"
	"tankd/internal/config"
	"tankd/internal/console"
	"tankd/internal/match/protocol"
	"tankd/internal/remote/mqtt"
	"tankd/internal/watch/monitor"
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

// party is the monitor of a seat with no tank, under the names that join uses.
type party struct {
	ctx       context.Context //nolint:containedctx // it is the seat's lifetime, which a stop ends
	console   *console.Console
	telemetry struct{ Endpoint func() mqtt.Endpoint }
	note      func(string)
	close     func()
}

func (a *app) openParty(c config.Config, _ string) (*party, error) {
	ctx, stop := context.WithCancelCause(a.ctx)
	options := monitor.Options{Config: c, Version: version(), Console: console.New(a.stderr)}
	m := monitor.ForSeat(options, func() { stop(control.StopCommand) })
	p := &party{ctx: ctx, console: options.Console, note: m.Note, close: func() { stop(nil); m.Close() }}
	p.telemetry.Endpoint = m.Broker
	if err := m.Open(); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}
