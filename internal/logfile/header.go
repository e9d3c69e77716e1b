package logfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// findHeader reads up to the line that names the columns, which also shows the separator.
func (t *table) findHeader() error {
	nearest := &Error{t.file, 1, fmt.Errorf("no line names the columns: start the log with the header %s", strings.Join(t.columns, ","))}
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
				most, nearest = found, &Error{t.file, t.line, err}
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

// match finds the wanted columns among a line's cells, and returns how many are there.
func (t *table) match(cells []string) (found int, err error) {
	keys := make([]string, len(cells))
	for i, cell := range cells {
		keys[i] = key(cell)
	}
	t.at = t.at[:0]
	var missing []string
	choices := len(t.either)
	for _, column := range t.columns {
		at := slices.Index(keys, key(column))
		t.at = append(t.at, at)
		switch {
		case at >= 0 && slices.Contains(keys[at+1:], keys[at]):
			return len(t.columns), fmt.Errorf("two columns are called %s: rename or delete one", column)
		case at >= 0:
			found++
		case slices.Contains(t.either, column):
			if choices--; choices == 0 {
				missing = append(missing, strings.Join(t.either, " or "))
			}
		case !slices.Contains(t.optional, column):
			missing = append(missing, column)
		}
	}
	if len(missing) > 0 {
		return found, fmt.Errorf("there is no column %s: the header has %.200q, and this fit reads %s",
			strings.Join(missing, ", and no "), strings.Join(cells, ","), strings.Join(t.columns, ","))
	}
	return found, nil
}

// key is a column's name without case, spaces or punctuation, so that "Time (s)" is time_s.
func key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
