package config

import (
	"encoding"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tankd/internal/quantity"
	"tankd/internal/suggest"
)

// read turns text, as a user would type it, into a value of the key's type that is within the key's limits.
func (k key) read(text string) (reflect.Value, error) {
	if !utf8.ValidString(text) {
		return reflect.Value{}, errors.New("the value is not UTF-8 text: type it again")
	}
	if k.isPath() && text != "" {
		// So that it names the same file wherever the configuration is written back.
		absolute, err := filepath.Abs(text)
		return reflect.ValueOf(Path(absolute)), err
	}
	if !k.isSecret() {
		text = strings.TrimSpace(text)
	}
	if words := k.words(); len(words) > 0 {
		i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, text) })
		if i < 0 {
			return reflect.Value{}, fmt.Errorf("%.40q is not one of %s: did you mean %s?",
				text, strings.Join(words, ", "), suggest.Nearest(text, words))
		}
		text = words[i]
	}
	value, err := convert(text, k.typ)
	if err != nil {
		return value, err
	}
	if low, high, ok := strings.Cut(k.tag.Get("range"), ".."); ok {
		if n := number(value); n < k.limit(low) || n > k.limit(high) {
			return value, fmt.Errorf("%.40s is out of range: use %s to %s", text, low, high)
		}
	}
	return value, nil
}

func (k key) limit(text string) float64 {
	value, err := convert(text, k.typ)
	if err != nil {
		panic(fmt.Sprintf("the range of %s: %v", k.name, err))
	}
	return number(value)
}

func number(v reflect.Value) float64 { return v.Convert(reflect.TypeFor[float64]()).Float() }

var truth = map[string]bool{
	"true": true, "yes": true, "on": true, "1": true,
	"false": false, "no": false, "off": false, "0": false,
}

func convert(text string, t reflect.Type) (reflect.Value, error) {
	v := reflect.New(t).Elem()
	if u, ok := v.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return v, u.UnmarshalText([]byte(text))
	}
	switch {
	case v.Kind() == reflect.String:
		v.SetString(text)
	case v.Kind() == reflect.Bool:
		b, ok := truth[strings.ToLower(text)]
		if !ok {
			return v, fmt.Errorf("cannot read %.40q: write true or false", text)
		}
		v.SetBool(b)
	case v.CanFloat():
		f, err := quantity.ParseNumber(strings.ReplaceAll(text, "_", ""))
		v.SetFloat(f)
		return v, err
	default:
		return convertWhole(text, t)
	}
	return v, nil
}

func convertWhole(text string, t reflect.Type) (reflect.Value, error) {
	base := 10 // so that 010 is ten
	if strings.ContainsAny(text, "xXoObB") {
		base = 0
	}
	n, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), base, 64)
	v := reflect.ValueOf(n).Convert(t)
	if err != nil {
		return v, fmt.Errorf("cannot read %.40q: write a whole number, such as 12 or 0x40", text)
	}
	if number(v) != float64(n) {
		return v, fmt.Errorf("%d is out of range: use a smaller number that is not negative", n)
	}
	return v, nil
}

// literal writes a value in TOML, such that read gives it back exactly.
func (k key) literal(v reflect.Value) string {
	if m, ok := v.Interface().(encoding.TextMarshaler); ok && !k.isSecret() {
		text, _ := m.MarshalText() // a value that was read can be written
		return quote(string(text))
	}
	switch {
	case v.Kind() == reflect.String:
		return quote(v.String())
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, 64)
	case k.tag.Get("format") != "":
		return fmt.Sprintf(k.tag.Get("format"), v.Interface())
	}
	return fmt.Sprint(v.Interface())
}
