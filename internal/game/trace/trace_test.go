package trace

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const small = `{"field":[800,600],"ticks":5,"tanks":[
 {"name":"a","x":100,"y":100,"heading":0,"commands":[{"tick":0,"setAhead":100}]},
 {"name":"b","x":600,"y":400,"heading":37}]}`

func play(t *testing.T, scenario string) string {
	t.Helper()
	s, err := Parse(strings.NewReader(scenario))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := s.Play(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// agree compares two rows word by word. North may print as 0 or 360, and dead astern as 180 or -180.
func agree(got, want string) bool {
	split := func(r rune) bool { return strings.ContainsRune(",;|()", r) }
	g, w := strings.FieldsFunc(got, split), strings.FieldsFunc(want, split)
	if len(g) != len(w) {
		return false
	}
	for i := range g {
		x, errX := strconv.ParseFloat(g[i], 64)
		y, errY := strconv.ParseFloat(w[i], 64)
		off := math.Abs(x - y)
		bothNumbers := errX == nil && errY == nil
		sameValue := off <= 1e-6 || off == 360
		sameNumber := bothNumbers && sameValue
		if g[i] != w[i] && !sameNumber {
			return false
		}
	}
	return true
}

// The traces in testdata were recorded from Robocode 1.9.3.9.
func TestTracesMatchRobocode(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.json")
	if len(paths) != 32 {
		t.Fatalf("found %d scenarios, want 32", len(paths))
	}
	for _, path := range paths {
		name := strings.TrimSuffix(path, ".json")
		t.Run(filepath.Base(name), func(t *testing.T) {
			got, want := strings.Split(play(t, read(t, path)), "\n"), strings.Split(read(t, name+".csv"), "\n")
			for i := range min(len(got), len(want)) {
				if !agree(got[i], want[i]) {
					t.Fatalf("line %d:\n got %s\nwant %s", i+1, got[i], want[i])
				}
			}
			if len(got) != len(want) {
				t.Errorf("%d lines, want %d", len(got), len(want))
			}
		})
	}
}

func TestFilesAsPeopleSaveThemGiveTheSameTrace(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(small)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"byte-order mark": "\ufeff" + small,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(small, "\n", "\r\n") + "\r\n\r\n",
		"letter case":     strings.ReplaceAll(small, "setAhead", "SETAHEAD"),
		"version":         strings.Replace(small, "{", `{"version":1,`, 1),
	} {
		if play(t, text) != play(t, small) {
			t.Errorf("%s changes the trace", name)
		}
	}
}

func TestOneTickIsTheStartAlone(t *testing.T) {
	if got := play(t, strings.Replace(small, `"ticks":5`, `"ticks":1`, 1)); strings.Count(got, "\n") != 3 {
		t.Errorf("got\n%s", got)
	}
}

func TestANameMayHave64LettersOfAnyAlphabet(t *testing.T) {
	name := strings.Repeat("é", 64)
	if got := play(t, strings.Replace(small, `"b"`, `"`+name+`"`, 1)); !strings.Contains(got, ","+name+",") {
		t.Errorf("got\n%s", got)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range []struct{ old, typo, want string }{
		{small, "", "line 1, column 1"},
		{small, "[]", "it must be an object"},
		{small, strings.Repeat("[", 20000), "max depth"},
		{small, strings.Repeat(" ", maxBytes+1), "over 16 MiB"},
		{`"x":600`, `"x":600,`, "line 3, column 22"},
		{`"ticks":5`, `"ticks":0`, `"ticks" must be from 1`},
		{`"ticks":5`, `"ticks":5.5`, `"ticks" must be a whole number`},
		{`"ticks":5`, `"ticks":5,"version":2,"new":1`, "version 2"},
		{`[800,600]`, `[800]`, `"field" must be a width and a height`},
		{`[800,600]`, `[800,1e9]`, "each side must be from"},
		{`setAhead`, `setAhed`, `tank 1: command 1: "setAhed" is not a key; the nearest is "setAhead"`},
		{`"setAhead":100`, `"setAhead":"100"`, `"setAhead" must be a number`},
		{`"tick":0,`, ``, `needs a "tick"`},
		{`{"tick":0,`, `{"tick":0},{"tick":0,`, "two commands are for tick 0"},
		{`"name":"b"`, `"name":"a"`, `tank 2: an earlier tank is also named "a"`},
		{`"name":"b"`, `"name":"=1+1"`, `"name" must be`},
		{`"name":"b"`, `"name":"` + strings.Repeat("é", 65) + `"`, `"name" must be 1 to 64`},
		{`"x":600,`, ``, `tank 2: it needs "x"`},
		{`"x":600`, `"x":790`, `tank "b" cannot start at (790, 400)`},
		{`"x":600,"y":400`, `"x":120,"y":120`, `tank "b" starts inside "a"`},
	} {
		_, err := Parse(strings.NewReader(strings.Replace(small, c.old, c.typo, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.typo, err, c.want)
		}
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	s, err := Parse(strings.NewReader(small))
	if err != nil {
		t.Fatal(err)
	}
	reader, writer := io.Pipe()
	reader.Close()
	if err := s.Play(t.Context(), writer); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func FuzzScenario(f *testing.F) {
	f.Add(small)
	f.Add(read(f, "testdata/ram_backwards_and_shoot.json"))
	f.Add(strings.Replace(small, `"setAhead":100`, `"setAhead":1e308,"setTurnRight":-1e308,"setFire":1e308`, 1))
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse(strings.NewReader(text))
		if err != nil {
			return
		}
		s.ticks = min(s.ticks, 100)
		var out strings.Builder
		if err := s.Play(t.Context(), &out); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(out.String(), ",NaN,") && !strings.Contains(text, "NaN") {
			t.Errorf("NaN in\n%s", out.String())
		}
	})
}
