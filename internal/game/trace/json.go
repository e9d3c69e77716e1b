package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"tankd/internal/suggest"
)

// checkSyntax names the line and column at which data stops being JSON.
func checkSyntax(data []byte) error {
	err := json.Unmarshal(data, new(json.RawMessage))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	before := data[:max(syntax.Offset-1, 0)]
	line, column := 1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n')
	return fmt.Errorf("line %d, column %d: %w; a scenario is one JSON object", line, column, err)
}

// decode fills a struct from a JSON object, and words what does not fit for the file's author.
func decode[T any](data []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil {
		return nil
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		what := "it"
		if mismatch.Field != "" {
			what = `"` + mismatch.Field + `"`
		}
		return fmt.Errorf("%s must be %s, not this %.40s", what, kinds[mismatch.Type.Kind()], mismatch.Value)
	}
	key, unknown := strings.CutPrefix(err.Error(), "json: unknown field ")
	if !unknown {
		return err
	}
	var keys []string
	for field := range reflect.TypeFor[T]().Fields() {
		keys = append(keys, field.Tag.Get("json"))
	}
	return fmt.Errorf("%.70s is not a key; the nearest is %q", key, suggest.Nearest(strings.Trim(key, `"`), keys))
}

var kinds = map[reflect.Kind]string{
	reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Float64: "a number",
	reflect.String: "text in quotes", reflect.Slice: "a list in [ ]", reflect.Struct: "an object in { }",
}
