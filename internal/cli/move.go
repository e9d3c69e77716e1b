package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tankd/hal"
	"tankd/internal/daemon"
	"tankd/internal/quantity"
	"tankd/internal/watch/telemetry"
)

const (
	maxLegs     = 10000
	maxDistance = quantity.Length(100)
	maxAngle    = quantity.Angle(100 * 2 * math.Pi)
)

var directions = []string{"ahead", "back", "left", "right"}

type moveReport struct {
	Estimate telemetry.Pose  `json:"estimate"`
	Truth    *telemetry.Pose `json:"truth,omitempty"`
}

func (a *app) moveCommand() *cobra.Command {
	var (
		o      tankOptions
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "move (ahead|back|left|right AMOUNT)...",
		Short: "Drive set distances and turn set angles",
		Long: `Drive set distances and turn set angles, one after another, and say where the tank ended up.
It starts at x = 0, y = 0, facing along x, with y to its left. It does not know where any walls are.`,
		Example: "  tankd move ahead 1m right 90deg back 30cm",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(_ *cobra.Command, words []string) error { return a.move(&o, words, asJSON) },
	}
	o.addFlags(cmd)
	o.addArmFlag(cmd)
	jsonFlag(cmd, &asJSON)
	return cmd
}

// parseLegs takes an amount to run up to the next direction, so that "ahead 1.5 m" needs no quotes.
func parseLegs(args []string) ([]daemon.Leg, error) {
	words := strings.Fields(strings.Join(args, " "))
	var legs []daemon.Leg
	for len(words) > 0 && len(legs) < maxLegs {
		end := legLength(words)
		leg, err := parseLeg(strings.ToLower(words[0]), strings.Join(words[1:end], " "))
		if err != nil {
			return nil, fmt.Errorf("move %d, %q: %w", len(legs)+1, strings.Join(words[:end], " "), err)
		}
		legs, words = append(legs, leg), words[end:]
	}
	if len(legs) == 0 || len(words) > 0 {
		return nil, fmt.Errorf("give from 1 to %d moves, such as: ahead 1m right 90deg", maxLegs)
	}
	return legs, nil
}

// legLength counts the words of the first leg: its direction, and then up to two for a number and its unit.
func legLength(words []string) int {
	const most = 3
	for i := 1; i < min(len(words), most); i++ {
		isDirection := slices.Contains(directions, strings.ToLower(words[i]))
		if isDirection || (i > 1 && startsLeg(words[i:])) {
			return i
		}
	}
	return min(len(words), most)
}

// startsLeg reports whether the first word is followed by a number, and so is a direction, if perhaps a misspelt one.
func startsLeg(words []string) bool {
	return len(words) > 1 && strings.ContainsAny(words[1][:1], "0123456789.")
}

func parseLeg(direction, amount string) (daemon.Leg, error) {
	if !slices.Contains(directions, direction) {
		// The nearest in spelling is no help here: for "reverse" it is "ahead".
		return daemon.Leg{}, errors.New("the directions are ahead, back, left and right")
	}
	sign := 1.0
	if direction == "back" || direction == "right" {
		sign = -1
	}
	if direction == "ahead" || direction == "back" {
		distance, err := quantity.Parse[quantity.Length](amount)
		if err == nil && (distance < 0 || distance > maxDistance) {
			err = fmt.Errorf("a distance must be from 0 to %v", maxDistance)
		}
		return daemon.Leg{Ahead: hal.Metres(sign * float64(distance))}, err
	}
	angle, err := quantity.Parse[quantity.Angle](amount)
	if err == nil && (angle < 0 || angle > maxAngle) {
		err = fmt.Errorf("an angle must be from 0 to %v", maxAngle)
	}
	return daemon.Leg{Turn: hal.Radians(sign * float64(angle))}, err
}

func (a *app) move(o *tankOptions, words []string, asJSON bool) error {
	legs, err := parseLegs(words)
	if err != nil {
		return usage(err)
	}
	c, err := o.load()
	if err != nil {
		return err
	}
	ctx, launch, release := a.launch(o, c)
	arrival, err := launch.Move(ctx, legs)
	release()
	if arrival == nil {
		return err
	}
	report := moveReport{Estimate: telemetry.PoseOf(arrival.Estimate)}
	if arrival.Truth != nil {
		report.Truth = new(telemetry.PoseOf(*arrival.Truth))
	}
	if asJSON {
		return errors.Join(err, a.printJSON(report))
	}
	return errors.Join(err, a.printPose("estimate", &report.Estimate), a.printPose("truth", report.Truth))
}

func (a *app) printPose(name string, p *telemetry.Pose) error {
	if p == nil {
		return nil
	}
	_, err := fmt.Fprintf(a.stdout, "%-8s  x %.3f m  y %.3f m  heading %.1f° anticlockwise\n",
		name, p.X, p.Y, p.Heading*180/math.Pi)
	return err
}
