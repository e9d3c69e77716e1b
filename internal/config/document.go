package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize is some thirty times a file with every key and its help.
const maxSize = 256 << 10

// An entry is a "key = value" or a "[section]" in a file. The TOML decoder would not say where each one is,
// which messages and edits both need.
type entry struct {
	name       string // in full and in standard form
	isHeader   bool
	isList     bool
	text       string // the value, without quotes
	line       int
	start, end int    // of the value, or of a header's last word
	table      string // the header or the braces that it is under
	inBraces   bool
}

// A document is the text of a configuration file, and what is in it.
type document struct {
	file    string
	text    []byte
	entries []entry
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if err != nil {
		return nil, unreadable(path, err)
	}
	return data, nil
}

func unreadable(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause // without the path a second time
	}
	const remedy = "give --config a file that you can read, or write one with tankd init"
	return &Error{Place: path, Err: fmt.Errorf("%w: %s", err, remedy)}
}

func scan(file string, data []byte) (*document, error) {
	if len(data) > maxSize {
		err := fmt.Errorf("a configuration is %d KiB at most: check that this is the right file", maxSize>>10)
		return nil, &Error{Place: file, Err: err}
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, &Error{Place: file, Err: fmt.Errorf("%w: save the file as UTF-8", err)}
	}
	d := &document{file: file, text: text}
	var parser unstable.Parser
	parser.Reset(text)
	table := ""
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			d.addValue(node, table, false)
			continue
		}
		header := d.entryFor(node, "")
		header.isHeader, header.table = true, header.name
		table = header.name
		d.entries = append(d.entries, header)
	}
	if err := parser.Error(); err != nil {
		return nil, d.syntaxError(&parser, err)
	}
	return d, nil
}

func (d *document) entryFor(node *unstable.Node, table string) entry {
	e := entry{table: table}
	var words []string
	if table != "" {
		words = append(words, table)
	}
	for parts := node.Key(); parts.Next(); {
		words = append(words, standardName(string(parts.Node().Data)))
		e.start, e.end = span(parts.Node())
	}
	e.name, e.line = strings.Join(words, "."), d.lineAt(e.start)
	return e
}

func (d *document) addValue(node *unstable.Node, table string, inBraces bool) {
	e, value := d.entryFor(node, table), node.Value()
	if value.Kind == unstable.InlineTable {
		for children := value.Children(); children.Next(); {
			d.addValue(children.Node(), e.name, true)
		}
		return
	}
	e.text, e.isList, e.inBraces = string(value.Data), value.Kind == unstable.Array, inBraces
	e.start, e.end = span(value)
	d.entries = append(d.entries, e)
}

func span(node *unstable.Node) (start, end int) {
	return int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)
}

func (d *document) lineAt(offset int) int { return 1 + bytes.Count(d.text[:offset], []byte("\n")) }

func (d *document) place(line int) string { return fmt.Sprintf("%s:%d", d.file, line) }

// errorAt names a line, and its key unless that is "".
func (d *document) errorAt(line int, key, format string, args ...any) error {
	return &Error{Place: d.place(line), Key: key, Err: fmt.Errorf(format, args...)}
}

func (d *document) syntaxError(parser *unstable.Parser, err error) error {
	offset := len(d.text)
	if at, ok := errors.AsType[*unstable.ParserError](err); ok && len(at.Highlight) > 0 {
		offset = int(parser.Range(at.Highlight).Offset)
	}
	remedy := "write each line as [section], # comment or key = value, " +
		`with text and units in straight quotes: width = "30 cm"`
	switch {
	case strings.Contains(err.Error(), "UTF-8"):
		remedy = "save the file as UTF-8"
	case offset < len(d.text) && d.text[offset] >= utf8.RuneSelf:
		odd, _ := utf8.DecodeRune(d.text[offset:])
		err = fmt.Errorf("%#U is outside quotes", odd)
		remedy = "type the line again, with plain spaces and with straight quotes around text and units"
	case bytes.Contains(d.text, []byte("\r")) && !bytes.Contains(d.text, []byte("\n")):
		remedy = "save the file with Unix or Windows line ends"
	case strings.Contains(err.Error(), "escape"):
		remedy = `put text that has backslashes in single quotes: 'C:\tank\ca.pem'`
	}
	return d.errorAt(d.lineAt(offset), "", "not TOML (%w): %s", err, remedy)
}

// quote writes a TOML string. JSON's escapes are TOML's too, but JSON leaves the delete character bare.
func quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.ReplaceAll(strings.TrimSpace(out.String()), "\x7f", `\u007f`)
}
