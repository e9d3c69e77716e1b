package config

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// defaultsPrefix marks a value in a snapshot that the user did not set.
const defaultsPrefix = "defaults."

// Snapshot returns the whole of c as TOML, without its secrets. Parse and Load read it back to the same values and
// the same IsSet, even in a later tankd with other defaults.
func (c Config) Snapshot() []byte {
	w := newWriter()
	for _, k := range keys {
		if c.IsSet(k.name) && !k.isSecret() {
			w.assign("", k.name, k.literal(k.in(&c)))
		}
	}
	for _, k := range keys {
		if !c.IsSet(k.name) && k.hasDefault() {
			w.assign("", defaultsPrefix+k.name, k.literal(k.in(&c)))
		}
	}
	return w.Bytes()
}

// Commented returns a file for a person to edit, with a line of help above each key. It has every key that is set,
// secrets apart, and shows the other chosen keys commented out. A choice is a key or a whole section.
func (c Config) Commented(chosen ...string) []byte {
	for _, name := range chosen {
		if !slices.Contains(names(sections), name) {
			mustFind(name)
		}
	}
	w := newWriter()
	for _, k := range keys {
		isChosen := slices.ContainsFunc(chosen, func(name string) bool {
			return strings.HasPrefix(k.name+".", name+".")
		})
		switch {
		case c.IsSet(k.name) && !k.isSecret():
			w.assign(k.comment(), k.name, k.literal(k.in(&c)))
		case isChosen && k.hasDefault():
			w.assign(k.comment()+"# ", k.name, k.literal(k.in(&c)))
		case isChosen:
			w.assign(k.comment()+"# ", k.name, "")
		}
	}
	return w.Bytes()
}

func (k key) comment() string {
	text := "# " + k.help()
	if limits := k.limits(); limits != "" {
		text += " (" + limits + ")"
	}
	if !k.hasDefault() {
		text += " If left out: " + k.tag.Get("unset") + "."
	}
	return text + "\n"
}

func (k key) help() string {
	if variable := k.tag.Get("env"); variable != "" {
		return k.tag.Get("help") + " " + variable + " also sets it."
	}
	return k.tag.Get("help")
}

func (k key) limits() string {
	return strings.Replace(k.tag.Get("range"), "..", " to ", 1) + strings.Join(k.words(), ", ")
}

// A writer starts a new section whenever a key needs one.
type writer struct {
	bytes.Buffer
	section string
}

func newWriter() *writer {
	w := new(writer)
	fmt.Fprintf(w, "version = %d\n", version)
	return w
}

func (w *writer) assign(before, name, literal string) {
	section, leaf := split(name)
	if section != w.section {
		w.section = section
		fmt.Fprintf(w, "\n[%s]\n", section)
	}
	fmt.Fprintln(w, strings.TrimSpace(before+leaf+" = "+literal))
}
