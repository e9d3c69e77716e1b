// Package quantity reads and prints amounts with their units, as people type them: 30cm, 1.5 m, 90°, 5 min, 12%.
//
// Every type is a float64 in SI units, so it converts directly: hal.Metres(length). Each works as a TOML or JSON
// string and as a flag value. A bare number is refused, since its unit would be a guess.
package quantity

import (
	"math"
	"time"
)

type (
	// Length is in metres.
	Length = Of[length]
	// Angle is in radians.
	Angle = Of[angle]
	// Speed is in metres a second.
	Speed = Of[speed]
	// Voltage is in volts.
	Voltage = Of[voltage]
	// Frequency is in hertz.
	Frequency = Of[frequency]
	// Fraction is in parts of one: 12% is 0.12.
	Fraction = Of[fraction]
	// Size is in bytes.
	Size = Of[size]
)

// Of is an amount of one dimension. Use it through Length, Angle and the other names.
type Of[D dimension] float64

// Parse reads text as a quantity: Parse[Length]("30cm").
func Parse[Q any, P interface {
	*Q
	Set(string) error
}](text string) (Q, error) {
	var q Q
	err := P(&q).Set(text)
	return q, err
}

func (Of[D]) kind() *kind {
	var d D
	return d.kind()
}

// Set reads a number and its unit. On an error it leaves q as it was.
func (q *Of[D]) Set(text string) error {
	value, err := q.kind().parse(text)
	if err == nil {
		*q = Of[D](value)
	}
	return err
}

// String gives four significant figures in the unit that suits the size.
func (q Of[D]) String() string { return q.kind().format(float64(q), 4) }

// Type names the quantity in a flag's help.
func (q Of[D]) Type() string { return q.kind().name }

// MarshalText gives text that reads back as exactly q.
func (q Of[D]) MarshalText() ([]byte, error) { return []byte(q.kind().exact(float64(q))), nil }

// UnmarshalText is Set.
func (q *Of[D]) UnmarshalText(text []byte) error { return q.Set(string(text)) }

// Duration is a length of time in seconds. Convert it with Std, never with time.Duration(d).
type Duration Of[duration]

// Std returns d to the nearest nanosecond.
func (d Duration) Std() time.Duration { return time.Duration(math.Round(float64(d) * 1e9)) }

// Set reads a number and its unit. On an error it leaves d as it was.
func (d *Duration) Set(text string) error { return (*Of[duration])(d).Set(text) }

// String gives four significant figures in the unit that suits the size.
func (d Duration) String() string { return Of[duration](d).String() }

// Type names the quantity in a flag's help.
func (d Duration) Type() string { return Of[duration](d).Type() }

// MarshalText gives text that reads back as exactly d.
func (d Duration) MarshalText() ([]byte, error) { return Of[duration](d).MarshalText() }

// UnmarshalText is Set.
func (d *Duration) UnmarshalText(text []byte) error { return d.Set(string(text)) }
