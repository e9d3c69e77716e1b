package logfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// findHeader reads up to the line that names the columns, which also shows the separator.
func (t *table) findHeader() error {
	noHeader := fmt.Errorf("no line names the columns: start the log with the header %s", t.usualHeader())
	// The error to report is that of the line with the most of the wanted columns.
	nearest := &Error{t.file, 1, noHeader}
	most := 0
	for t.line < maxPreamble && t.scan() {
		for _, separator := range ",;\t|" {
			cells, err := t.split(separator)
			if err != nil {
				continue
			}
			found, err := t.match(cells)
			if err == nil {
				t.separator, t.header = separator, cells
				return nil
			}
			if found > most {
				most = found
				nearest = &Error{t.file, t.line, err}
			}
		}
	}
	if err := t.scanError(); err != nil && most == 0 {
		return err
	}
	if t.line == 0 {
		return &Error{t.file, 0, errors.New("the file is empty")}
	}
	return nearest
}

// match finds the wanted columns among a line's cells, and returns how many are there, with or without a unit.
func (t *table) match(cells []string) (found int, err error) {
	keys := make([]string, len(cells))
	for i, cell := range cells {
		keys[i] = key(cell)
	}
	t.at, t.sizes = t.at[:0], t.sizes[:0]
	var missing, hints []string
	choices := len(t.either)
	for _, c := range t.columns {
		at, size := c.find(keys)
		t.at = append(t.at, at)
		t.sizes = append(t.sizes, size)
		if bare := c.withoutUnit(keys); at < 0 && bare >= 0 {
			found++
			hints = append(hints, fmt.Sprintf("; add the unit to %.40q, as in %s", cells[bare], c.usual))
		}
		switch {
		case at >= 0 && slices.Contains(keys[at+1:], keys[at]):
			return len(t.columns), fmt.Errorf("two columns are called %.40q: rename or delete one", cells[at])
		case at >= 0:
			found++
		case slices.Contains(t.either, c.usual):
			choices--
			if choices == 0 {
				missing = append(missing, strings.Join(t.either, " or "))
			}
		case !slices.Contains(t.optional, c.usual):
			missing = append(missing, c.usual)
		}
	}
	if len(missing) > 0 {
		return found, fmt.Errorf("there is no column %s: the header has %.200q, and this fit reads %s%s",
			strings.Join(missing, ", and no "), strings.Join(cells, ","), t.usualHeader(), strings.Join(hints, ""))
	}
	return found, nil
}

func (l layout) usualHeader() string {
	var names []string
	for _, c := range l.columns {
		names = append(names, c.usual)
	}
	return strings.Join(names, ",")
}
