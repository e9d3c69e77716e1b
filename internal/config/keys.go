package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"tankd/internal/parts"
	"tankd/internal/secret"
	"tankd/internal/suggest"
)

// A key is one setting, as its struct field describes it.
type key struct {
	name  string // with its section: "floor.width"
	index []int  // the way to its field from Config
	tag   reflect.StructTag
	typ   reflect.Type
}

// keys and sections are in the order of their declaration.
var keys, sections = describe(reflect.TypeFor[Config](), "", nil)

func describe(t reflect.Type, prefix string, index []int) (keys, sections []key) {
	for field := range t.Fields() {
		if !field.IsExported() {
			continue
		}
		k := key{prefix + field.Tag.Get("key"), slices.Concat(index, field.Index), field.Tag, field.Type}
		if field.Type.Kind() != reflect.Struct {
			keys = append(keys, k)
			continue
		}
		innerKeys, innerSections := describe(field.Type, k.name+".", k.index)
		keys = append(keys, innerKeys...)
		sections = append(append(sections, k), innerSections...)
	}
	return keys, sections
}

func (k key) in(c *Config) reflect.Value { return reflect.ValueOf(c).Elem().FieldByIndex(k.index) }

func (k key) isSecret() bool { return k.typ == reflect.TypeFor[secret.Text]() }

func (k key) isPath() bool { return k.typ == reflect.TypeFor[Path]() }

func (k key) hasDefault() bool {
	_, ok := k.tag.Lookup("default")
	return ok
}

var partNames = map[string][]string{"motor drivers": parts.MotorDriverNames(), "lidars": parts.LidarNames()}

// words lists the valid values of a key that takes only certain words.
func (k key) words() []string {
	return append(strings.Fields(k.tag.Get("oneof")), partNames[k.tag.Get("parts")]...)
}

// split separates "floor.width" into its section, which is "" at the top of the file, and the rest.
func split(name string) (section, leaf string) {
	dot := strings.LastIndex(name, ".")
	return name[:max(dot, 0)], name[dot+1:]
}

// standardName forgives the letter case, and hyphens for underscores.
func standardName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
}

func names(list []key) []string {
	all := make([]string, len(list))
	for i, k := range list {
		all[i] = k.name
	}
	return all
}

func find(name string) (key, error) {
	if i := slices.IndexFunc(keys, func(k key) bool { return k.name == name }); i >= 0 {
		return keys[i], nil
	}
	return key{}, fmt.Errorf("unknown key %.60q: did you mean %s?", name, nearest(name))
}

func mustFind(name string) key {
	k, err := find(name)
	if err != nil {
		panic(err)
	}
	return k
}

// nearest suggests a key. It first looks for the same key in another section, since a line that is added at the end of
// a file lands in the last section.
func nearest(name string) string {
	section, leaf := split(name)
	candidates := slices.DeleteFunc(names(keys), func(valid string) bool {
		_, validLeaf := split(valid)
		return validLeaf != leaf
	})
	if len(candidates) == 0 {
		return suggest.Nearest(name, names(keys))
	}
	best := suggest.Nearest(name, candidates)
	if section != "" && !strings.Contains(best, ".") {
		return best + ", above the first [section]"
	}
	// The same word means something else in another section: a base's port is not a broker's.
	own := slices.DeleteFunc(names(keys), func(valid string) bool { return !strings.HasPrefix(valid, section+".") })
	if len(own) > 0 {
		return best + ", or one of " + strings.Join(own, ", ")
	}
	return best
}
