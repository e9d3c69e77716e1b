package recording

import (
	"fmt"
	"math"
	"strconv"
)

// Float comes back from JSON exactly as it went in. Those that JSON has no number for are "NaN", "+Inf" and "-Inf".
type Float float64

// MarshalJSON implements json.Marshaler.
func (f Float) MarshalJSON() ([]byte, error) {
	text := strconv.AppendFloat(make([]byte, 0, 24), float64(f), 'g', -1, 64)
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		return strconv.AppendQuote(nil, string(text)), nil
	}
	return text, nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (f *Float) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = text[1 : len(text)-1]
	}
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return fmt.Errorf("%.30q is not a number", text)
	}
	*f = Float(x)
	return nil
}

// IsZero keeps the sign of a negative zero from being left out.
func (f Float) IsZero() bool { return math.Float64bits(float64(f)) == 0 }

// Each stored type has a link method, which pairs its fields with those of the live type. A way says which side is
// copied to the other. One method serves both ways, so storing and restoring cannot disagree.
type way bool

const (
	store   way = true
	restore way = false
)

// number links a stored Float to a live number of any unit.
func number[T ~float64](w way, stored *Float, live *T) {
	if w == store {
		*stored = Float(*live)
	} else {
		*live = T(*stored)
	}
}

// plain links two fields of the same type.
func plain[T any](w way, stored, live *T) {
	if w == store {
		*stored = *live
	} else {
		*live = *stored
	}
}

// optional links two pointers, which may be nil.
func optional[S, L any](w way, stored **S, live **L, link func(*S, way, *L)) {
	switch {
	case w == store && *live != nil:
		*stored = new(S)
	case w == restore && *stored != nil:
		*live = new(L)
	default:
		return
	}
	link(*stored, w, *live)
}

// list links two slices, element by element.
func list[S, L any](w way, stored *[]S, live *[]L, link func(*S, way, *L)) {
	switch {
	case w == store && len(*live) > 0:
		*stored = make([]S, len(*live))
	case w == restore && len(*stored) > 0:
		*live = make([]L, len(*stored))
	}
	for i := range *stored {
		link(&(*stored)[i], w, &(*live)[i])
	}
}

func stored[S, L any](live L, link func(*S, way, *L)) (s S) {
	link(&s, store, &live)
	return s
}

func restored[S, L any](s *S, link func(*S, way, *L)) (live L) {
	link(s, restore, &live)
	return live
}
