package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tankd/arena"
	"tankd/internal/daemon"
	"tankd/internal/quantity"
)

const (
	defaultBot, defaultOpponent = "bubonic", "randommovement"
	// watchableTicks a second is Robocode's own pace.
	watchableTicks = 30
)

type runOptions struct {
	tankOptions
	game    daemon.Game
	against []string
	speed   string
	asJSON  bool
	byTicks bool // there is no limit on the rounds
}

type runReport struct {
	results
	Seed  uint64        `json:"seed"`
	Unit  float64       `json:"unit_m"`
	Tick  float64       `json:"tick_s"`
	Truth *daemon.Truth `json:"truth,omitempty"`
}

func (a *app) runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run [BOT]",
		Short: "Let a bot drive a simulated or a real tank against simulated opponents or real things",
		Example: `  tankd run
  tankd run walls --against crazy --against spinbot --rounds 3 --speed max
  tankd run bubonic --hal pi --arm
  tankd run bubonic --against objects --set lidar.model=ld19 --set floor.boxes=1`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.byTicks = o.game.Ticks > 0 && !cmd.Flags().Changed("rounds")
			return a.run(&o, append(args, defaultBot)[0])
		},
	}
	o.addFlags(cmd)
	o.addArmFlag(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&o.against, "against", []string{defaultOpponent}, "an opponent `BOT`, or objects for the real things that a lidar sees; repeat it for a melee")
	flags.IntVar(&o.game.Rounds, "rounds", 1, "rounds to play; with --ticks alone, as many as fit")
	flags.IntVar(&o.game.Ticks, "ticks", 0, "end after `N` ticks in all")
	flags.StringVar(&o.speed, "speed", "", "run the simulator at `X` times real time, or max (default: about 30 ticks a second)")
	jsonFlag(cmd, &o.asJSON)
	return cmd
}

// cast completes a game from the names of its bots.
func (a *app) cast(game daemon.Game, bot string, against []string) (_ daemon.Game, err error) {
	switch {
	case game.Rounds < 1 || game.Rounds > maxRounds:
		return game, usagef("the rounds must be from 1 to %d, not %d", maxRounds, game.Rounds)
	case game.Ticks < 0:
		return game, usagef("--ticks cannot be negative")
	case len(against) >= arena.MaxEntrants:
		return game, usagef("a tank can have %d opponents at most, not %d", arena.MaxEntrants-1, len(against))
	}
	bots := []string{bot}
	for _, name := range against {
		if strings.EqualFold(strings.TrimSpace(name), daemon.Objects) {
			game.Hunting = true
		} else {
			bots = append(bots, name)
		}
	}
	game.Entries, err = a.findBots(bots)
	return game, err
}

// parseSpeed returns a multiple of real time, which is 0 for max and negative if the user left it open.
func (o *runOptions) parseSpeed() (float64, error) {
	const slowest, fastest = 0.01, 10000.0
	text := strings.ToLower(strings.TrimSpace(o.speed))
	speed, err := quantity.ParseNumber(strings.TrimSuffix(text, "x"))
	switch {
	case text == "":
		return -1, nil
	case o.real() && speed != 1:
		return 0, usagef("a real tank runs in real time, so --speed can only be 1; to slow it down, set field.tick")
	case text == "max":
		return 0, nil
	case err != nil || speed < slowest || speed > fastest:
		return 0, usagef("--speed must be max or a number from %g to %g, not %q", slowest, fastest, o.speed)
	}
	return speed, nil
}

func (a *app) run(o *runOptions, bot string) error {
	o.game.Seed = o.simulation.Seed
	game, castErr := a.cast(o.game, bot, o.against)
	speed, speedErr := o.parseSpeed()
	c, configErr := o.load()
	if err := errors.Join(castErr, speedErr, configErr); err != nil {
		return err
	}
	if o.byTicks {
		game.Rounds = 0
	}
	var report runReport
	err := a.withTank(&o.tankOptions, c, daemon.Options{}, func(d *daemon.Daemon) error {
		if err := game.Check(d.Rig); err != nil {
			return usage(err)
		}
		return d.Do("run", func(ctx context.Context) error {
			if err := o.armFor(ctx, d, d.StartRequest()); err != nil {
				return err
			}
			if speed < 0 {
				speed = watchableTicks * d.Scale.Tick.Seconds()
			}
			if d.Rig.World != nil {
				d.Rig.World.Pace(speed)
			}
			outcome, err := d.Play(ctx, game)
			report = runReport{newResults(outcome.Result), game.Seed, float64(d.Scale.Unit), d.Scale.Tick.Seconds(), outcome.Truth}
			return err
		})
	})
	switch {
	case report.Rounds == 0:
		return err
	case o.asJSON:
		return errors.Join(err, a.printJSON(report))
	}
	return errors.Join(err, report.printTable(a.stdout), a.printTruth(report.Truth))
}

func (a *app) printTruth(t *daemon.Truth) error {
	if t == nil {
		return nil
	}
	_, err := fmt.Fprintf(a.stdout, "The simulated tank was %.0f mm (RMS) and at most %.0f mm from where its bot saw it.\n"+
		"It touched a real wall %s, and was put back on its mark %s to undo its drift.\n",
		t.RMSMillimetres, t.MaxMillimetres, counted(int64(t.WallContacts), "time"), counted(int64(t.PutBack), "time"))
	return err
}
