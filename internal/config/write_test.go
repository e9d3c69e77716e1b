package config

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
)

var update = flag.Bool("update", false, "rewrite the table of keys in docs/configuration.md")

func TestManualListsEveryKey(t *testing.T) {
	const manual, header = "../../docs/configuration.md", "| Key | Default | Range | Meaning |\n|---|---|---|---|\n"
	table := ""
	for _, k := range keys {
		value := "`" + k.tag.Get("default") + "`"
		if !k.hasDefault() {
			value = k.tag.Get("unset")
		}
		if k.tag.Get("key") == "" || k.tag.Get("help") == "" || value == "" {
			t.Errorf("%s needs the tags key, help, and default or unset", k.name)
		}
		table += fmt.Sprintf("| `%s` | %s | %s | %s |\n", k.name, value, k.limits(), k.help())
	}
	prose, current, _ := strings.Cut(strings.ReplaceAll(string(must(os.ReadFile(manual))), "\r\n", "\n"), header)
	if *update {
		write(t, manual, prose+header+table)
	} else if diff := cmp.Diff(current, table); diff != "" {
		t.Errorf("run go test ./internal/config -update\n%s", diff)
	}
}

// readsBack checks that text is strict TOML and gives c again, less its secrets.
func readsBack(t *testing.T, c Config, text []byte) {
	t.Helper()
	if err := toml.Unmarshal(text, new(map[string]any)); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	back, err := Parse("c", text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	for _, k := range keys {
		if !k.isSecret() && (!k.in(&back).Equal(k.in(&c)) || back.IsSet(k.name) != c.IsSet(k.name)) {
			t.Errorf("%s was %v (set: %v), and came back %v (set: %v)",
				k.name, k.in(&c), c.IsSet(k.name), k.in(&back), back.IsSet(k.name))
		}
	}
}

func FuzzWhatIsAcceptedIsWrittenBackExactly(f *testing.F) {
	for _, seed := range []string{
		sample(),
		"version=1",
		"version=1\ntank={skid=1.23456789012345,length='0.7ft'}\nmqtt.username=\"\\u007f\\t'\"",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Parse("c", data)
		if _, ok := errors.AsType[*Error](err); ok {
			return
		} else if err != nil {
			t.Fatalf("an error with no place: %v", err)
		}
		readsBack(t, c, c.Snapshot())
	})
}

func TestSnapshotOutlivesAChangeOfDefaults(t *testing.T) {
	older := strings.Replace(string(Default().Snapshot()), `"23 cm"`, `"31 cm"`, 1)
	if c := must(Parse("c", []byte(older))); c.Tank.Length != 0.31 || c.IsSet("tank.length") {
		t.Errorf("length %v, set: %v", c.Tank.Length, c.IsSet("tank.length"))
	}
}

func TestCommented(t *testing.T) {
	c := must(Default().With("floor.width=300cm", "id=red"))
	want := `version = 1
# This tank's name in MQTT topics: letters, digits, - and _.
id = "red"

[floor]
# The clear floor, along the field's width. (50 cm to 200 m)
width = "3 m"

[tank]
# Overall length. (3 cm to 2 m)
# length = "23 cm"
`
	if diff := cmp.Diff(want, string(c.Commented("tank.length"))); diff != "" {
		t.Error(diff)
	}
	readsBack(t, c, c.Commented(names(sections)...))
}

func TestEditKeepsEverythingElse(t *testing.T) {
	const before = `# Mine.
version = 1
tank.skid = 2
battery = { enabled = true }

[Floor] # the garage
width   = '3 m' # measured

[encoders]
enabled = true # for now
[safety]`
	const want = `# Mine.
version = 1
id = "red"
tank.skid = 1.25
tank.length = "30 cm"
battery = { enabled = true, cutoff = "6 V" }

[Floor] # the garage
width   = "4 m" # measured
margin = "10 cm"

[encoders]
enabled = false # for now
[safety]
max_tilt = "30°"
[mqtt]
url = "off"
`
	for _, lineEnd := range []string{"\n", "\r\n"} {
		path := write(t, filepath.Join(t.TempDir(), "c.toml"), strings.ReplaceAll(before, "\n", lineEnd))
		if err := Edit(path, "id=red", "tank.skid=1.25", "tank.length=0.3m", "battery.cutoff=6V", "floor.width=4m",
			"floor.margin=10cm", "encoders.enabled=no", "safety.max_tilt=30deg", "mqtt.url=off"); err != nil {
			t.Fatal(err)
		}
		for _, bad := range []string{"floor.margin=9m", "floor.width=3", "wings=2"} {
			if err := Edit(path, "id=blue", bad); err == nil {
				t.Errorf("%s was accepted", bad)
			}
		}
		if diff := cmp.Diff(strings.ReplaceAll(want, "\n", lineEnd), string(must(os.ReadFile(path)))); diff != "" {
			t.Error(diff)
		}
	}
}
