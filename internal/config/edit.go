package config

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

// Edit sets each KEY=VALUE in the file at path, and leaves its comments and layout as they are.
// The file is replaced in one step, and only if the result is a valid configuration.
func Edit(path string, sets ...string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return unreadable(path, err)
	}
	text, err := readFile(target)
	if err != nil {
		return err
	}
	for _, set := range sets {
		text, err = edited(path, text, set)
		if err != nil {
			return err
		}
	}
	if _, err := Parse(path, text); err != nil {
		return err
	}
	// An existing file keeps its permissions.
	if err := maybe.WriteFile(target, text, 0o600); err != nil {
		return fmt.Errorf("%s is unchanged: %w", path, err)
	}
	return nil
}

func edited(path string, text []byte, set string) ([]byte, error) {
	d, err := scan(path, text)
	if err != nil {
		return nil, err
	}
	k, typed, err := readSet(set)
	if err != nil {
		return nil, err
	}
	value, err := k.read(typed)
	if err != nil {
		return nil, &Error{Place: path, Key: k.name, Err: err}
	}
	return d.with(k.name, k.literal(value)), nil
}

// with returns the text with a value replaced, or else added after the last key of its section.
func (d *document) with(name, literal string) []byte {
	for _, e := range d.entries {
		if e.name == name && !e.isHeader && !e.isList {
			return d.splice(e.start, e.end, literal)
		}
	}
	section, leaf := split(name)
	for _, e := range slices.Backward(d.entries) {
		within, _ := split(e.name)
		if e.isHeader {
			within = e.name
		}
		if within != section {
			continue
		}
		assignment := strings.TrimPrefix(name, e.table+".") + " = " + literal
		if e.inBraces {
			return d.splice(e.end, e.end, ", "+assignment)
		}
		end := d.endOfLine(e.end)
		return d.splice(end, end, "\n"+assignment)
	}
	return d.splice(len(d.text), len(d.text), fmt.Sprintf("\n[%s]\n%s = %s\n", section, leaf, literal))
}

func (d *document) endOfLine(offset int) int {
	if n := bytes.IndexAny(d.text[offset:], "\r\n"); n >= 0 {
		return offset + n
	}
	return len(d.text)
}

func (d *document) splice(start, end int, text string) []byte {
	if bytes.Contains(d.text, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return slices.Concat(d.text[:start], []byte(text), d.text[end:])
}
