package replay

import (
	"reflect"
	"strings"
	"sync"
)

// jsonField is what the tags of a stored type say of one of its fields. The key of an embedded one is empty.
type jsonField struct{ key, rule string }

// knownFields saves reading the same tags at each of an hour's 360,000 steps.
var knownFields sync.Map

func fieldsOf(t reflect.Type) []jsonField {
	if known, ok := knownFields.Load(t); ok {
		return known.([]jsonField)
	}
	var fields []jsonField
	for f := range t.Fields() {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		fields = append(fields, jsonField{key, f.Tag.Get("compare")})
	}
	knownFields.Store(t, fields)
	return fields
}
