// Package trace plays scripted orders through the arena and writes what each tank sees, tick by tick, in the same
// form as traces recorded from the real Robocode. The formats are in docs/rules.md.
package trace

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/bots"
)

const (
	maxBytes      = 16 << 20
	maxTicks      = 1_000_000
	maxNameLength = 64
	version       = 1
)

// Names go into CSV unquoted, and so must be nothing that a spreadsheet would take for a formula.
var nameCharacters = regexp.MustCompile(`^[\pL\pN_]+$`)

// validName counts apart from the pattern, where a count would cost every start of tankd 2 MB of memory.
func validName(name string) bool {
	return nameCharacters.MatchString(name) && utf8.RuneCountInString(name) <= maxNameLength
}

// Scenario is a field, and the start and the orders of each tank on it.
type Scenario struct {
	field arena.Field
	ticks int
	tanks []script
}

type script struct {
	name    string
	start   arena.Pose
	entries []entry // by tick
}

// entry is the commands of one tick, in the order in which they are applied.
type entry struct {
	Tick                *int        `json:"tick"`
	AdjustGunForRobot   *bool       `json:"setAdjustGunForRobotTurn"`
	AdjustRadarForGun   *bool       `json:"setAdjustRadarForGunTurn"`
	AdjustRadarForRobot *bool       `json:"setAdjustRadarForRobotTurn"`
	MaxVelocity         *float64    `json:"setMaxVelocity"`
	MaxTurnRate         *bots.Angle `json:"setMaxTurnRate"`
	Ahead               *float64    `json:"setAhead"`
	TurnRight           *bots.Angle `json:"setTurnRight"`
	TurnGunRight        *bots.Angle `json:"setTurnGunRight"`
	TurnRadarRight      *bots.Angle `json:"setTurnRadarRight"`
	Fire                *float64    `json:"setFire"`
}

// Parse reads a scenario and checks all of it.
func Parse(r io.Reader) (Scenario, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if err != nil {
		return Scenario{}, err
	}
	if len(data) > maxBytes {
		return Scenario{}, fmt.Errorf("it is over %d MiB, the most for a scenario", maxBytes>>20)
	}
	file := struct {
		Version int               `json:"version"`
		Field   []float64         `json:"field"`
		Ticks   int               `json:"ticks"`
		Tanks   []json.RawMessage `json:"tanks"`
	}{Version: version}
	if err := checkSyntax(data); err != nil {
		return Scenario{}, err
	}
	err = decode(data, &file)
	switch { // the version comes first, since another version may have keys that this one refuses
	case file.Version != version:
		return Scenario{}, fmt.Errorf("it is of version %d, and this tankd reads version %d", file.Version, version)
	case err != nil:
		return Scenario{}, err
	case len(file.Field) != 2 || file.Field[0] == 0:
		return Scenario{}, errors.New(`"field" must be a width and a height, such as [800, 600]`)
	case file.Ticks < 1 || file.Ticks > maxTicks:
		return Scenario{}, fmt.Errorf(`"ticks" must be from 1 to %d`, maxTicks)
	case len(file.Tanks) < 2 || len(file.Tanks) > arena.MaxEntrants:
		return Scenario{}, fmt.Errorf(`"tanks" must list 2 to %d tanks, not %d`, arena.MaxEntrants, len(file.Tanks))
	}
	s := Scenario{field: arena.Field{Width: file.Field[0], Height: file.Field[1]}, ticks: file.Ticks}
	for i, raw := range file.Tanks {
		if err := s.addTank(raw); err != nil {
			return Scenario{}, fmt.Errorf("tank %d: %w", i+1, err)
		}
	}
	return s, s.battle(nil).Check()
}

func (s *Scenario) addTank(raw json.RawMessage) error {
	var tank struct {
		Name     string            `json:"name"`
		X        *float64          `json:"x"`
		Y        *float64          `json:"y"`
		Heading  *float64          `json:"heading"`
		Commands []json.RawMessage `json:"commands"`
	}
	switch err := decode(raw, &tank); {
	case err != nil:
		return err
	case !validName(tank.Name):
		return fmt.Errorf(`"name" must be 1 to %d letters, digits or _, not %.70q`, maxNameLength, tank.Name)
	case slices.ContainsFunc(s.tanks, func(o script) bool { return o.name == tank.Name }):
		return fmt.Errorf("an earlier tank is also named %q; rename one", tank.Name)
	case tank.X == nil || tank.Y == nil || tank.Heading == nil:
		return errors.New(`it needs "x", "y" and "heading"`)
	}
	entries, err := parseEntries(tank.Commands)
	start := arena.Pose{X: *tank.X, Y: *tank.Y, Heading: rules.Radians(*tank.Heading)}
	s.tanks = append(s.tanks, script{tank.Name, start, entries})
	return err
}

func parseEntries(commands []json.RawMessage) ([]entry, error) {
	var entries []entry
	for i, raw := range commands {
		var e entry
		if err := decode(raw, &e); err != nil {
			return nil, fmt.Errorf("command %d: %w", i+1, err)
		}
		if e.Tick == nil || *e.Tick < 0 {
			return nil, fmt.Errorf(`command %d: it needs a "tick" of 0 or more`, i+1)
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(*a.Tick, *b.Tick) })
	for i := 1; i < len(entries); i++ {
		if tick := *entries[i].Tick; tick == *entries[i-1].Tick {
			return nil, fmt.Errorf("two commands are for tick %d; merge them", tick)
		}
	}
	return entries, nil
}
