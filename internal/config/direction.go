package config

import (
	"fmt"
	"strconv"
	"strings"

	"tankd/internal/quantity"
)

// Direction is a way in a chip's x, y and z. It is written as an axis, such as -y, or as three numbers.
type Direction [3]float64

var axes = map[string]Direction{
	"+x": {1, 0, 0}, "-x": {-1, 0, 0}, "+y": {0, 1, 0}, "-y": {0, -1, 0}, "+z": {0, 0, 1}, "-z": {0, 0, -1},
}

// UnmarshalText reads either form.
func (d *Direction) UnmarshalText(text []byte) error {
	typed := strings.ToLower(strings.TrimSpace(string(text)))
	if axis, ok := axes[typed]; ok {
		*d = axis
		return nil
	}
	if axis, ok := axes["+"+typed]; ok {
		*d = axis
		return nil
	}
	wrong := fmt.Errorf("%.40q is not a direction: "+
		"write an axis, such as +z or -y, or three numbers from -1 to 1, such as 0 0.5 0.87", text)
	fields := strings.Fields(typed)
	if len(fields) != len(d) {
		return wrong
	}
	var read Direction
	for i, field := range fields {
		var err error
		read[i], err = quantity.ParseNumber(strings.TrimSuffix(field, ","))
		if err != nil || read[i] < -1 || read[i] > 1 {
			return wrong
		}
	}
	if read == (Direction{}) {
		return wrong
	}
	*d = read
	return nil
}

// MarshalText gives text that reads back as exactly d.
func (d Direction) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d Direction) String() string {
	for name, axis := range axes {
		if d == axis {
			return name
		}
	}
	numbers := make([]string, len(d))
	for i, part := range d {
		numbers[i] = strconv.FormatFloat(part, 'f', -1, 64)
	}
	return strings.Join(numbers, " ")
}
