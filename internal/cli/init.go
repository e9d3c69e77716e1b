package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"tankd/hal/pi"
	"tankd/internal/config"
	"tankd/internal/config/preset"
	"tankd/internal/parts"
	"tankd/internal/quantity"
	"tankd/internal/tank/wiring"
)

func (a *app) initCommand() *cobra.Command {
	var (
		s    settings
		name string
	)
	cmd := &cobra.Command{
		Use:   "init --preset NAME",
		Short: "Write the configuration of a real tank, and print its wiring",
		Long: "Write a commented configuration, never over an existing one, and print the wiring and the lines for config.txt.\n" +
			"At a terminal, ask for the size of the floor and of the tank.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.initialise(name, s) },
	}
	cmd.Flags().StringVar(&name, "preset", "", "the `NAME` of the tank's motor driver: "+strings.Join(preset.Names(), ", "))
	cmd.Flags().StringVar(&s.file, "config", "", "the `FILE` to write (default: the user's)")
	cmd.Flags().StringArrayVar(&s.sets, "set", nil, "set any configuration key in the file, as `KEY=VALUE`")
	return cmd
}

func (a *app) initialise(name string, s settings) error {
	if name == "" {
		return usagef("choose the tank's motor driver with --preset: %s", strings.Join(preset.Names(), ", "))
	}
	p, err := preset.Find(name)
	if err != nil {
		return usage(err)
	}
	c, err := p.Config(s.sets...)
	if err != nil {
		return usage(err)
	}
	d, err := wiring.Describe(c)
	if err == nil {
		err = d.Check()
	}
	if err != nil {
		return usage(err)
	}
	if s.file == "" {
		if s.file, err = config.UserFile(); err != nil {
			return usage(err)
		}
	}
	if _, err := os.Lstat(s.file); err == nil {
		return alreadyThere(s.file) // said before any question is asked
	}
	if a.atTerminal() {
		if c, err = a.askSizes(c); err != nil {
			return err
		}
	}
	if err := createNew(s.file, p.File(c)); err != nil {
		return err
	}
	return a.printInstructions(s.file, c, d)
}

func alreadyThere(path string) error {
	return usagef("%s exists already, and is unchanged: edit it, move it away, or name another file with --config", path)
}

// createNew fails if the file has appeared meanwhile, and leaves none behind that is half written.
func createNew(path string, text []byte) error {
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	var file *os.File
	if err == nil {
		// The service runs as another user, and must be able to read it.
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	}
	if errors.Is(err, fs.ErrExist) {
		return alreadyThere(path)
	} else if err != nil {
		return usagef("%w: name a file that you can write with --config", err)
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func (a *app) askSizes(c config.Config) (config.Config, error) {
	p := a.person()
	p.Tell("Give each size with its unit, such as 3.5 m or 23 cm, or press Enter to keep the one shown.")
	for _, size := range []struct {
		key, question string
		now           quantity.Length
	}{
		{"floor.width", "The clear floor's longer side", c.Floor.Width},
		{"floor.height", "The clear floor's shorter side", c.Floor.Height},
		{"tank.length", "The tank's length", c.Tank.Length},
		{"tank.width", "The tank's width", c.Tank.Width},
		{"tank.track_spacing", "From the middle of one track to the middle of the other", c.Tank.TrackSpacing},
	} {
		for {
			answer, err := p.Ask(a.ctx, fmt.Sprintf("%s [%v]:", size.question, size.now))
			if err != nil {
				return c, fmt.Errorf("%w, so nothing is written", err)
			}
			if strings.TrimSpace(answer) == "" {
				break
			}
			changed, err := c.With(size.key + "=" + answer)
			if err == nil {
				c = changed
				break
			}
			fmt.Fprintln(a.stderr, strings.TrimPrefix(err.Error(), "--set: "))
		}
	}
	return c, nil
}

func (a *app) printInstructions(path string, c config.Config, d pi.Description) error {
	indented := func(lines []string) string { return "  " + strings.Join(lines, "\n  ") }
	text := fmt.Sprintf("Wrote %s.\n\nWiring, with the battery disconnected:\n%s\n\n",
		path, indented(wiring.Wiring(d)))
	if lines := wiring.BootLines(d); len(lines) > 0 {
		text += fmt.Sprintf("Add these lines at the top of %s, and remove any below that say otherwise:\n%s\n\n",
			wiring.BootFile, indented(lines))
		text += strings.Join(append(wiring.SystemSteps(d), "Reboot.\n"), "\n")
	}
	if parts.FindMotorDriver(d.Motors.Driver).Bus == parts.Serial && d.HeaderSerialPort() == d.Base.Port {
		text += "A base on USB needs none of that for itself: set base.port to its entry in /dev/serial/by-id.\n"
	}
	_, err := fmt.Fprintf(a.stdout, "%sThen run `tankd doctor`. Until the tank is calibrated it aims for %v at most.\n",
		text, c.Tank.UncalibratedSpeed)
	return err
}
