package replay

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"
)

// tolerance is a millionth of a figure's unit, or of the figure if that is more. Processors round differently, since
// ARM fuses a multiplication with an addition, and that stays far below this as long as nothing feeds on it.
const tolerance = 1e-6

// mismatch is a figure that has come out otherwise than it was recorded.
type mismatch struct {
	key           string
	recorded, now any
}

func (m *mismatch) String() string {
	return fmt.Sprintf("%s was recorded as %v, and is now %v", m.key, m.recorded, m.now)
}

// compare returns the first mismatch between two values of a stored type, or nil. A field's compare tag is "never",
// or "direction" if a whole turn makes no difference to it.
func compare[T any](key string, recorded, now *T) *mismatch {
	m := compareValues(reflect.ValueOf(recorded).Elem(), reflect.ValueOf(now).Elem(), "")
	return m.within(key)
}

func (m *mismatch) within(key string) *mismatch {
	if m != nil {
		m.key = joinKeys(key, m.key)
	}
	return m
}

func compareValues(recorded, now reflect.Value, rule string) *mismatch {
	var same bool
	kind := recorded.Kind()
	switch {
	case rule == "never":
		return nil
	case kind == reflect.Struct:
		for i, field := range fieldsOf(recorded.Type()) {
			if m := compareValues(recorded.Field(i), now.Field(i), field.rule); m != nil {
				return m.within(field.key)
			}
		}
		return nil
	case kind == reflect.Slice:
		if recorded.Len() != now.Len() {
			return &mismatch{"length", recorded.Len(), now.Len()}
		}
		for i := range recorded.Len() {
			if m := compareValues(recorded.Index(i), now.Index(i), rule); m != nil {
				return m.within(fmt.Sprint(i))
			}
		}
		return nil
	case kind == reflect.Pointer && !recorded.IsNil() && !now.IsNil():
		return compareValues(recorded.Elem(), now.Elem(), rule)
	case kind == reflect.Float64:
		same = agree(recorded.Float(), now.Float(), rule == "direction")
	case recorded.Type() == reflect.TypeFor[time.Duration]():
		same = agree(float64(recorded.Int())/1e9, float64(now.Int())/1e9, false)
	case kind == reflect.String && recorded.String() != now.String():
		return &mismatch{"", fmt.Sprintf("%.80q", recorded.String()), fmt.Sprintf("%.80q", now.String())}
	default:
		same = recorded.Equal(now)
	}
	if same {
		return nil
	}
	return &mismatch{"", recorded.Interface(), now.Interface()}
}

func agree(a, b float64, direction bool) bool {
	if cmp.Compare(a, b) == 0 { // unlike ==, this finds NaN equal to NaN
		return true
	}
	off := a - b
	if direction {
		off = math.Remainder(off, 2*math.Pi)
	}
	return math.Abs(off) <= tolerance*max(1, min(math.Abs(a), math.Abs(b)))
}

func joinKeys(outer, inner string) string { return strings.Trim(outer+"."+inner, ".") }
