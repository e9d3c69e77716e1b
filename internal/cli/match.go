package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/config"
	"tankd/internal/console"
	"tankd/internal/match/protocol"
	"tankd/internal/remote/command"
	"tankd/internal/watch/telemetry"
)

// matchOptions is the flags that host and join share.
type matchOptions struct {
	match, body string
	asJSON      bool
}

func (o *matchOptions) addFlags(cmd *cobra.Command, body, aboutBody string) {
	cmd.Flags().StringVar(&o.match, "match", protocol.DefaultMatch, "the match's `NAME`, where a broker carries several")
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

// party is a host, or a seat with no tank: a process that is on MQTT like a tank, and of the commands takes only stop.
type party struct {
	ctx       context.Context //nolint:containedctx // it is the party's lifetime, which a stop ends
	stop      context.CancelCauseFunc
	console   *console.Console
	commands  *command.Dispatcher
	telemetry *telemetry.Publisher
}

func (a *app) openParty(c config.Config, mode string) (_ *party, err error) {
	p := &party{console: console.New(a.stderr)}
	p.ctx, p.stop = context.WithCancelCause(a.ctx)
	p.commands = command.NewDispatcher(p)
	p.telemetry, err = telemetry.Open(c, telemetry.Options{Version: version(), Mode: mode, Commands: p.commands, Log: p.console.Logger()})
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *party) close() {
	p.stop(nil)
	p.commands.Close()
	p.telemetry.Close()
	p.console.Status("")
}

func (p *party) note(clause string) {
	p.console.Sayf("%s.", clause)
	p.telemetry.Event(telemetry.Event{What: telemetry.Notice{Text: clause}})
}

var errOnlyStop = errors.New("this is not a tank, and takes only stop: send other commands to a tank's own topic")

func (p *party) Stop()                                      { p.stop(control.StopCommand) }
func (p *party) Arm(context.Context) error                  { return errOnlyStop }
func (p *party) Start(context.Context, command.Start) error { return errOnlyStop }
func (p *party) Drive(context.Context, command.Drive) error { return errOnlyStop }
func (p *party) SetPose(context.Context, hal.Pose) error    { return errOnlyStop }
