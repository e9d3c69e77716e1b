package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tankd/internal/suggest"
)

// systemFile is the configuration of the tankd service, and of any user who has none of their own.
var systemFile = "/etc/tankd/config.toml"

// UserFile returns where this user's configuration belongs, whether or not it exists.
func UserFile() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w: name a file with --config", err)
	}
	return filepath.Join(dir, "tankd", "config.toml"), nil
}

// usualFile returns the first of the usual files that exists, or "". One that cannot be read is not passed over,
// because a tank must not drive on defaults that its owner believes replaced.
func usualFile() string {
	candidates := []string{systemFile}
	if user, err := UserFile(); err == nil {
		candidates = []string{user, systemFile}
	}
	for _, path := range candidates {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return path
		}
	}
	return ""
}

// Default returns the configuration of a user who has set nothing.
func Default() Config {
	c, err := blank().With()
	if err != nil {
		panic(err)
	}
	return c
}

// blank holds the defaults, not yet checked.
func blank() Config {
	c := Config{places: map[string]string{}}
	for _, k := range keys {
		if !k.hasDefault() {
			continue
		}
		value, err := k.read(k.tag.Get("default"))
		if err != nil {
			panic(fmt.Sprintf("the default of %s: %v", k.name, err))
		}
		k.in(&c).Set(value)
	}
	return c
}

// A Flag is a command-line flag that stands for a key. Without a value it sets nothing.
type Flag struct{ Name, Key, Value string }

// Load returns the defaults, overridden in turn by the file, the environment, sets (each KEY=VALUE) and flags.
// If path is "" it uses the user's or the system's file, where there is one. Its errors are of type *Error.
func Load(path string, sets []string, flags ...Flag) (Config, error) {
	c, err := Salvage(path, sets, flags...)
	if err != nil {
		return Config{}, err
	}
	return c, nil
}

// Salvage is [Load], but even with an error it returns the keys that were valid. They are then unchecked, and fit only
// for finding a tank's outputs in order to zero them.
func Salvage(path string, sets []string, flags ...Flag) (Config, error) {
	c := blank()
	var problem error
	c.file = cmp.Or(path, usualFile())
	if c.file != "" {
		var data []byte
		data, problem = readFile(c.file)
		if problem == nil {
			problem = c.applyFile(c.file, data)
		}
	}
	for _, k := range keys {
		variable := k.tag.Get("env")
		if text := os.Getenv(variable); text != "" {
			problem = cmp.Or(problem, c.set(k, text, variable))
		}
	}
	problem = cmp.Or(problem, c.applySets(sets))
	for _, flag := range flags {
		if flag.Value != "" {
			problem = cmp.Or(problem, c.applySet(flag.Key+"="+flag.Value, flag.Name))
		}
	}
	if problem == nil {
		problem = c.checkAll()
	}
	return c, problem
}

// Parse reads a configuration from data alone, ignoring the environment. Messages call it name.
func Parse(name string, data []byte) (Config, error) {
	c := blank()
	if err := c.applyFile(name, data); err != nil {
		return Config{}, err
	}
	return c.With()
}

// With returns a checked copy of c in which each KEY=VALUE is set.
func (c Config) With(sets ...string) (Config, error) {
	places := map[string]string{}
	maps.Copy(places, c.places)
	c.places = places
	if err := c.applySets(sets); err != nil {
		return Config{}, err
	}
	if err := c.checkAll(); err != nil {
		return Config{}, err
	}
	return c, nil
}

// applySets applies those that it can, and returns the first problem.
func (c *Config) applySets(sets []string) (problem error) {
	for _, set := range sets {
		problem = cmp.Or(problem, c.applySet(set, "--set"))
	}
	return problem
}

func (c *Config) applySet(set, place string) error {
	k, text, err := readSet(set)
	if err != nil {
		return err
	}
	return c.set(k, text, place)
}

var (
	leadingKey = regexp.MustCompile(`^[\w.\-]*`)
	inQuotes   = regexp.MustCompile(`^\s*(?:"(.*)"|'(.*)')\s*$`)
)

func readSet(set string) (key, string, error) {
	name, text, ok := strings.Cut(set, "=")
	if !ok {
		// Only the key is repeated, since the rest may be a password.
		err := errors.New("there is no = sign: write KEY=VALUE, as in floor.width=3m")
		return key{}, "", &Error{Place: "--set", Key: leadingKey.FindString(set), Err: err}
	}
	k, err := find(standardName(name))
	if err != nil {
		return key{}, "", &Error{Place: "--set", Err: err}
	}
	if !k.isSecret() {
		text = inQuotes.ReplaceAllString(text, "$1$2")
	}
	return k, text, nil
}

func (c *Config) set(k key, text, place string) error {
	value, err := k.read(text)
	if err != nil {
		return &Error{Place: place, Key: k.name, Err: err}
	}
	k.in(c).Set(value)
	c.places[k.name] = place
	return nil
}

func (c *Config) checkAll() error {
	problems := []error{c.checkID()}
	for _, s := range sections {
		if section, ok := s.in(c).Addr().Interface().(checker); ok {
			problems = append(problems, section.check(c))
		}
	}
	return errors.Join(problems...)
}

func (c *Config) applyFile(file string, data []byte) error {
	const mostProblems = 10
	d, err := scan(file, data)
	if err != nil {
		return err
	}
	var problems []error
	firstLine := map[string]int{}
	for i, e := range d.entries {
		switch {
		case len(problems) == mostProblems:
		case e.isHeader:
			// The keys under a mistyped header say more than the header can, so only an empty one is reported.
			if i+1 == len(d.entries) || d.entries[i+1].isHeader {
				err = d.checkHeader(e)
			}
		case firstLine[e.name] != 0:
			err = d.errorAt(e.line, e.name, "already set on line %d: remove one of them", firstLine[e.name])
		default:
			firstLine[e.name] = e.line
			err = c.applyEntry(d, e)
		}
		if err != nil {
			problems = append(problems, err)
			err = nil
		}
	}
	return cmp.Or(d.checkVersion(), errors.Join(problems...))
}

func (c *Config) applyEntry(d *document, e entry) error {
	if e.name == "version" {
		return nil
	}
	name, isDefault := strings.CutPrefix(e.name, defaultsPrefix)
	k, err := find(name)
	switch {
	case err != nil:
		return &Error{Place: d.place(e.line), Err: err}
	case e.isList:
		return d.errorAt(e.line, name, "takes one value, not a list: remove the brackets")
	case isDefault && c.IsSet(name):
		return nil
	case isDefault:
		defer delete(c.places, name)
	}
	if k.isPath() && e.text != "" && !filepath.IsAbs(e.text) {
		e.text = filepath.Join(filepath.Dir(d.file), e.text)
	}
	return c.set(k, e.text, d.place(e.line))
}

func (d *document) checkHeader(e entry) error {
	if slices.Contains(names(sections), e.name) {
		return nil
	}
	return d.errorAt(e.line, "", "unknown section %.60q: did you mean [%s]?",
		e.name, suggest.Nearest(e.name, names(sections)))
}

func (d *document) checkVersion() error {
	i := slices.IndexFunc(d.entries, func(e entry) bool { return e.name == "version" && !e.isHeader })
	if i < 0 {
		return d.errorAt(1, "", "the version is missing: make the first line version = %d", version)
	}
	e := d.entries[i]
	switch n, _ := strconv.ParseFloat(e.text, 64); {
	case n == version:
		return nil
	case n > version:
		return d.errorAt(e.line, "", "version %.20s is for a newer tankd, and this one reads version %d: upgrade tankd",
			e.text, version)
	}
	return d.errorAt(e.line, "", "there is no version %.20q: write version = %d", e.text, version)
}
