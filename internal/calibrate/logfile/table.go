// Package logfile reads robots' CSV logs, as programs and spreadsheets save them, for calibration to fit.
package logfile

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxRows is over five hours at 1000 rows a second.
	maxRows = 20_000_000
	maxLine = 64 << 10
	// maxPreamble is how many lines of title may come before the header.
	maxPreamble = 100
	// maxValue is beyond any count or time stamp, and its square is still finite.
	maxValue = 1e15
)

// Error is a fault in a log.
type Error struct {
	File string
	Line int // 0 if the fault is not in one line
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// layout is the columns to read. A log needs all those that are not optional, and one of those in either.
type layout struct {
	columns          []column
	optional, either []string
}

// table reads the wanted columns of a CSV file as numbers.
type table struct {
	layout
	file  string
	lines *bufio.Scanner
	line  int

	separator rune
	header    []string
	// at is where in a row each wanted column is, or -1, and sizes are their units.
	at    []int
	sizes []float64
	// pointAt and commaAt are the first lines with each kind of decimal mark.
	pointAt, commaAt int
	quoted           *bufio.Reader
}

// readTable calls row with the values of each row, in SI units and the layout's order. A column that the log lacks
// gives NaN.
func readTable(file string, from io.Reader, wanted layout, row func(line int, values []float64) error) error {
	t := &table{layout: wanted, file: file, quoted: bufio.NewReader(nil)}
	t.lines = bufio.NewScanner(transform.NewReader(from, unicode.BOMOverride(transform.Nop)))
	t.lines.Buffer(nil, maxLine)
	t.lines.Split(splitLines)
	if err := t.findHeader(); err != nil {
		return err
	}
	values := make([]float64, len(t.columns))
	rows := 0
	for t.scan() {
		cells, err := t.split(t.separator)
		if err == nil && t.isFiller(cells) {
			continue
		}
		rows++
		if rows > maxRows {
			err = fmt.Errorf("the log has more than %d rows: split it", maxRows)
		}
		if err == nil {
			err = t.parse(cells, values)
		}
		if err == nil {
			err = row(t.line, values)
		}
		if err != nil {
			return &Error{file, t.line, err}
		}
	}
	if err := t.scanError(); err != nil || rows > 0 {
		return err
	}
	return &Error{file, t.line, errors.New("the log has a header and no rows")}
}

// splitLines is [bufio.ScanLines], but also takes the lone carriage return that Excel writes on a Mac.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	end := slices.IndexFunc(data, func(b byte) bool { return b == '\r' || b == '\n' })
	isFollowed := end >= 0 && end+1 < len(data)
	if isFollowed && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func (t *table) scan() bool {
	if !t.lines.Scan() {
		return false
	}
	t.line++
	return true
}

func (t *table) scanError() error {
	err := t.lines.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		return &Error{t.file, t.line + 1, fmt.Errorf("the line is longer than %d bytes: save the log as CSV", maxLine)}
	}
	if err != nil {
		return &Error{t.file, 0, err}
	}
	return nil
}

// split divides the present line into cells. Taking a line at a time keeps a stray quote from swallowing the file.
func (t *table) split(separator rune) ([]string, error) {
	t.quoted.Reset(strings.NewReader(t.lines.Text()))
	reader := csv.NewReader(t.quoted)
	reader.Comma = separator
	reader.LazyQuotes = true
	reader.TrimLeadingSpace = separator != '\t' // or it would swallow an empty cell
	cells, err := reader.Read()
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells, err
}

// isFiller reports whether a row is empty, a comment, or the header once more.
func (t *table) isFiller(cells []string) bool {
	if isEmpty(cells) || slices.Equal(cells, t.header) {
		return true
	}
	// A spreadsheet's #DIV/0! is a bad cell, and no comment.
	hashAlone := strings.HasPrefix(cells[0], "#") && isEmpty(cells[1:])
	return hashAlone || strings.HasPrefix(cells[0], "# ")
}

func isEmpty(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}

func (t *table) parse(cells []string, values []float64) error {
	if len(cells) > len(t.header) && !t.isFiller(cells[len(t.header):]) {
		return fmt.Errorf("the row has %d cells and the header %d: "+
			"if the numbers have decimal commas, separate the cells with semicolons",
			len(cells), len(t.header))
	}
	for i, at := range t.at {
		var err error
		switch {
		case at < 0:
			values[i] = math.NaN()
		case at < len(cells) && cells[at] != "":
			values[i], err = t.number(cells[at], t.sizes[i])
		case slices.Contains(t.optional, t.columns[i].usual) || slices.Contains(t.either, t.columns[i].usual):
			err = errors.New("the cell is empty: fill it in, or delete the row, or the column if it was not logged")
		default:
			err = errors.New("the cell is empty: fill it in, or delete the row")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.columns[i].usual, err)
		}
	}
	return nil
}

// plainNumber also drops the unbreakable spaces that some locales put between thousands.
var plainNumber = strings.NewReplacer(",", ".", "−", "-", "\u00a0", "", "\u202f", "")

func (t *table) number(cell string, unit float64) (float64, error) {
	value, err := strconv.ParseFloat(plainNumber.Replace(cell), 64)
	value *= unit
	if err != nil || !(math.Abs(value) < maxValue) {
		return 0, fmt.Errorf("%.40q is not a usable number: write it like -1234.5, or delete the row", cell)
	}
	if t.pointAt == 0 && strings.Contains(cell, ".") {
		t.pointAt = t.line
	}
	if t.commaAt == 0 && strings.Contains(cell, ",") {
		t.commaAt = t.line
	}
	if t.pointAt > 0 && t.commaAt > 0 {
		return 0, fmt.Errorf("%.40q is ambiguous, as line %d has a point in a number and line %d a comma: "+
			"save the log without thousands separators",
			cell, t.pointAt, t.commaAt)
	}
	return value, nil
}
