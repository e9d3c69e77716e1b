package quantity

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	numberThenUnit = regexp.MustCompile(`^([-+−]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?)([^\d.,].*)?$`)
	// 1,500 is one and a half in Paris and fifteen hundred in London.
	maybeThousands = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2},\d{3}$`)
	plainDigits    = strings.NewReplacer(",", ".", "−", "-")
)

// ParseNumber reads a finite number that has no unit, with a decimal point or an unambiguous decimal comma.
func ParseNumber(text string) (float64, error) {
	parts := numberThenUnit.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil || parts[2] != "" {
		return 0, fmt.Errorf("%.40q is not a plain number: write one such as 1.5, with no unit", text)
	}
	digits := parts[1]
	if maybeThousands.MatchString(digits) {
		return 0, fmt.Errorf("the comma in %s could mean two things: write %s or %s",
			digits, strings.ReplaceAll(digits, ",", ""), plainDigits.Replace(digits))
	}
	number, err := strconv.ParseFloat(plainDigits.Replace(digits), 64)
	if err != nil {
		return 0, fmt.Errorf("%.40q is too large: write a smaller number", text)
	}
	return number, nil
}

func (k *kind) parse(text string) (float64, error) {
	parts := numberThenUnit.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return 0, fmt.Errorf("cannot read %.40q: write the %s as a number and a unit, such as %s",
			text, k.name, k.example)
	}
	if parts[2] == "" {
		return 0, fmt.Errorf("%.40s has no unit: add %s, as in %s", parts[1], k.symbols(), k.example)
	}
	u, ok := k.find(parts[2])
	if !ok {
		return 0, fmt.Errorf("%.40q is not a unit of %s: use %s, as in %s",
			strings.TrimSpace(parts[2]), k.name, k.symbols(), k.example)
	}
	number, err := ParseNumber(parts[1])
	if err != nil {
		return 0, err
	}
	value := number * u.times / u.per
	if math.IsInf(value, 0) {
		return 0, fmt.Errorf("%.40q is too large: write a smaller %s", text, k.name)
	}
	return value, nil
}

func (k *kind) units() []unit { return slices.Concat(k.shown, k.others) }

func (k *kind) find(typed string) (unit, bool) {
	typed = strings.ToLower(strings.Join(strings.Fields(typed), ""))
	for _, u := range k.units() {
		if typed == strings.ToLower(u.symbol) || slices.Contains(strings.Fields(u.aliases), typed) {
			return u, true
		}
	}
	return unit{}, false
}

// symbols lists the units for a message: "mm, cm or m".
func (k *kind) symbols() string {
	var all []string
	for _, u := range k.units() {
		all = append(all, u.symbol)
	}
	last := len(all) - 1
	if last == 0 {
		return all[0]
	}
	return strings.Join(all[:last], ", ") + " or " + all[last]
}

// suited returns the largest unit of which value is at least one, and for zero the SI unit if that is ever shown.
func (k *kind) suited(value float64) unit {
	best := k.shown[0]
	for _, u := range k.shown {
		atLeastOne := math.Abs(value) >= u.times/u.per
		zeroInSI := value == 0 && u.times == u.per
		if atLeastOne || zeroInSI {
			best = u
		}
	}
	return best
}

func (k *kind) format(value float64, figures int) string {
	return k.suited(value).format(value, figures)
}

func (u unit) format(value float64, figures int) string {
	number := value * u.per / u.times
	// Going through text rounds to significant figures, and its result always parses.
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', figures, 64), 64)
	notation := byte('f')
	size := math.Abs(number)
	huge, tiny := size >= 1e15, size > 0 && size < 1e-6
	if huge || tiny {
		notation = 'g'
	}
	digits := strconv.FormatFloat(number, notation, -1, 64)
	if unicode.IsLetter([]rune(u.symbol)[0]) {
		return digits + " " + u.symbol
	}
	return digits + u.symbol
}

// exact returns text that parses to exactly value. It tries 12 figures in every unit, and then all 17.
func (k *kind) exact(value float64) string {
	units := append([]unit{k.suited(value)}, k.units()...)
	for _, figures := range []int{12, 17} {
		for _, u := range units {
			text := u.format(value, figures)
			if back, err := k.parse(text); err == nil && back == value {
				return text
			}
		}
	}
	// Only a computed percentage gets here: a few floats cannot be had by dividing any float by 100.
	return k.format(value, 17)
}
