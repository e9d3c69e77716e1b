package cli

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"tankd/internal/config"
	"tankd/internal/console"
	"tankd/internal/daemon"
	"tankd/internal/field"
	"tankd/internal/tank/rig"
	"tankd/internal/tank/wiring"
)

// tankOptions is the flags of every command that drives a tank.
type tankOptions struct {
	settings
	hal            string
	simulation     rig.Simulation
	id, mqtt, http string
	arm            bool
	calibration    string
	record         string
	chassisFlag    *pflag.Flag
	// attach, if set, is given the rig before its loop runs.
	attach func(*rig.Rig)
}

func (o *tankOptions) addFlags(cmd *cobra.Command) {
	o.settings.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.hal, "hal", "sim", "the tank to drive: sim, or pi for the configured hardware")
	flags.Uint64Var(&o.simulation.Seed, "seed", 1, "fixes the starts, the bots' random numbers and the simulator's noise")
	flags.Uint64Var(&o.simulation.Chassis, "chassis", 0, "simulate the `N`th random chassis; 0 is the configured one")
	o.chassisFlag = flags.Lookup("chassis")
	flags.StringVar(&o.calibration, "calibration", "", "drive by this calibration `FILE`; without --chassis, simulate the tank that it measured")
	flags.StringVar(&o.record, "record", "", "record the run in this `FILE`, for tankd replay")
	flags.StringVar(&o.id, "id", "", "this tank's `NAME` in MQTT topics")
	flags.StringVar(&o.mqtt, "mqtt", "", "the broker: a `URL`, embedded or off")
	flags.StringVar(&o.http, "http", "", "serve the dashboard at this `ADDR`, or off")
}

func (o *tankOptions) addArmFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.arm, "arm", false, "let a real tank move without asking first")
}

func (o *tankOptions) real() bool { return strings.EqualFold(o.hal, "pi") }

func (o *tankOptions) load() (config.Config, error) {
	switch {
	case !o.real() && !strings.EqualFold(o.hal, "sim"):
		return config.Config{}, usagef("--hal must be sim or pi, not %q", o.hal)
	case o.real() && o.simulation.Chassis != 0:
		return config.Config{}, usagef("--chassis chooses a simulated tank, so it cannot go with --hal pi")
	}
	return o.settings.load(
		config.Flag{Name: "--id", Key: "id", Value: o.id},
		config.Flag{Name: "--mqtt", Key: "mqtt.url", Value: o.mqtt},
		config.Flag{Name: "--calibration", Key: "calibration.file", Value: o.calibration},
		httpFlag(o.http),
	)
}

// withTank opens the tank and its telemetry, does some work with them, and removes power however that ends.
// The options that are not about the tank itself come from the caller.
func (a *app) withTank(o *tankOptions, c config.Config, options daemon.Options, work func(*daemon.Daemon) error) (err error) {
	ctx := a.ctx
	var retry wiring.Retry
	if o.real() {
		var release, stopCounting func()
		ctx, release = guardAgainstJobControl(ctx)
		defer release()
		retry, stopCounting = retryStops(func(line string) { options.Console.Sayf("%s", line) })
		defer stopCounting()
		if options.Rig, err = rig.Owned(c); err != nil {
			return err
		}
		options.Enter = a.enterKey()
	} else {
		if o.simulation.Calibration, err = rig.NamedCalibration(c); err != nil {
			return err
		}
		o.simulation.Twin = !o.chassisFlag.Changed
		options.Rig = rig.Simulated(c, o.simulation)
	}
	if o.attach != nil {
		o.attach(options.Rig)
	}
	options.Console, options.Version = console.New(a.stderr), version()
	if note := options.Rig.CalibrationNote(); note != "" {
		options.Console.Sayf("%s", note)
	}
	if !o.simulation.OpenFloor {
		options.Rig.Survey(ctx)
		scale, err := field.NewScale(options.Rig.Config, options.Rig.Model, options.Rig.SpeedLimit)
		if err != nil {
			return errors.Join(err, options.Rig.Close())
		}
		options.Scale = &scale
		options.Console.Sayf("On this floor %v.", scale)
		options.Rig.Warnings = append(options.Rig.Warnings, scale.Cautions(options.Rig.Config, options.Rig.Model, options.Rig.Navigation())...)
	}
	if options.Recorder, err = o.recorder(options); err != nil {
		return errors.Join(err, options.Rig.Close())
	}
	d, err := daemon.Open(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = closeTank(d, retry, err) }()
	return work(d)
}

// closeTank removes power and closes the daemon. It returns the error with which the command ends.
func closeTank(d *daemon.Daemon, retry wiring.Retry, workErr error) error {
	powerErr := d.PowerOff(retry)
	closeErr := d.Close()
	if powerErr != nil && d.Rig.MayHavePower() {
		return powerErr // alone, since the work's own error may say that the tank has stopped
	}
	return errors.Join(workErr, closeErr)
}

// armFor arms a simulated tank, and a real one with --arm. Otherwise it asks, with a request such as "clear the floor".
func (o *tankOptions) armFor(ctx context.Context, d *daemon.Daemon, request string) error {
	if o.arm || !o.real() {
		return d.Arm(ctx)
	}
	err := d.AskToArm(ctx, request)
	if errors.Is(err, daemon.ErrNobodyToAsk) {
		return usagef("%w: add --arm", err)
	}
	return err
}

// enterKey has a value for each press of Enter that someone is waiting for. It is nil without a terminal.
func (a *app) enterKey() <-chan struct{} {
	if file, ok := a.stdin.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	pressed := make(chan struct{})
	// A read from a terminal cannot be called off, so this ends with the input or with the process.
	go func() {
		for lines := bufio.NewScanner(a.stdin); lines.Scan(); {
			select {
			case pressed <- struct{}{}:
			default: // a press from before the question must not answer it
			}
		}
	}()
	return pressed
}
