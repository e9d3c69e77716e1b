package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"tankd/internal/config"
	"tankd/internal/daemon"
	"tankd/internal/game/driven"
	"tankd/internal/remote/command"
)

func (a *app) serveCommand() *cobra.Command {
	var o tankOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Wait, disarmed, for commands from the dashboard or over MQTT",
		Example: `  tankd serve
  tankd serve --hal pi --http 0.0.0.0:8080
  mosquitto_pub -t tankd/tank/cmd -m '{"id":"1","cmd":"arm"}'`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.serve(&o) },
	}
	o.addFlags(cmd)
	return cmd
}

func (a *app) serve(o *tankOptions) error {
	c, err := o.load()
	if err != nil {
		return err
	}
	if c.MQTT.URL == config.Off && c.HTTP.Listen == config.Off {
		return usagef("with MQTT and the dashboard both off nothing could reach the tank: use --http 127.0.0.1:8080 or --mqtt embedded")
	}
	o.simulation.RealClock = true
	seed := o.simulation.Seed
	cast := func(s command.Start) (driven.Game, error) {
		if len(s.Against) == 0 {
			s.Against = []string{defaultOpponent}
		}
		game, err := a.cast(driven.Game{Rounds: cmp.Or(s.Rounds, 1), Seed: seed}, s.Bot, s.Against)
		seed++
		return game, cmp.Or(err, checkRounds("rounds", game.Rounds))
	}
	return a.withTank(o, c, daemon.Options{Serving: true, Cast: cast, Bots: a.bots.Names()}, (*daemon.Daemon).Serve)
}
