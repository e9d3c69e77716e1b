package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tankd/calibration"
	"tankd/internal/config"
)

// sample is frozen: every later release has to open it, so it must never be made afresh.
func sample(tb testing.TB) []byte {
	tb.Helper()
	data, err := os.ReadFile("testdata/v1.jsonl")
	must(tb, err)
	return data
}

func readAll(data []byte) (lines []*Line, err error) {
	r, err := NewReader("run.jsonl", bytes.NewReader(data), int64(len(data)))
	for err == nil {
		var line *Line
		line, err = r.Next()
		if err == nil {
			lines = append(lines, line)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return lines, err
}

func TestVersion1OpensWhole(t *testing.T) {
	opensWhole(t, sample(t), "step command event game tick followed put game_over gap end")
}

// This sample is frozen too.
func TestVersion1WithALidarOpensWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/v1-lidar.jsonl")
	must(t, err)
	opensWhole(t, data, "step scan game tick followed end")
}

// This sample is frozen too. It is only read, and never verified, so it holds whatever the controller becomes.
func TestVersion1WithAnAccelerometerOpensWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/v1-revision2.jsonl")
	must(t, err)
	opensWhole(t, data, "controller_revision step game tick followed game_over end")
	if h := read(t, data).Header; h.ControllerRevision() != 2 || !h.Setup.Accelerometer {
		t.Errorf("its header was read as %+v", h)
	}
}

func opensWhole(t *testing.T, data []byte, wanted string) {
	t.Helper()
	r := read(t, data)
	kinds := map[string]bool{}
	var now any = r.Header
	for text := range bytes.Lines(data) {
		// Whatever was in a line must be in it again when what was read is written. New keys may stand beside it.
		var was, is map[string]any
		again, err := json.Marshal(now)
		must(t, errors.Join(err, json.Unmarshal(text, &was), json.Unmarshal(again, &is)))
		if !holds(is, was) {
			t.Fatalf("%s\nwas read as\n%s", text, again)
		}
		for kind := range was {
			kinds[kind] = true
		}
		line := r.NextUndamaged()
		now = line
		if line != nil && line.Step != nil && !line.Step.Intact() {
			t.Fatalf("%s has another checksum", r.Place())
		}
	}
	for _, kind := range strings.Fields(wanted) {
		if !kinds[kind] {
			t.Errorf("the sample has no %s", kind)
		}
	}
	_, err := config.Parse("header", []byte(r.Header.Configuration))
	must(t, err)
	if r.Header.Calibration != nil {
		must(t, json.Unmarshal(r.Header.Calibration, new(calibration.Calibration)))
	}
}

func holds(is, was any) bool {
	switch was := was.(type) {
	case map[string]any:
		is, _ := is.(map[string]any)
		for key, value := range was {
			if !holds(is[key], value) {
				return false
			}
		}
		return true
	case []any:
		is, _ := is.([]any)
		for i, value := range was {
			if len(is) != len(was) || !holds(is[i], value) {
				return false
			}
		}
		return true
	}
	return is == was
}

// short is the sample's header and its last few lines.
func short(tb testing.TB) (data []byte, header int) {
	tb.Helper()
	lines := bytes.SplitAfter(sample(tb), []byte("\n"))
	return bytes.Join(append(lines[:1:1], lines[len(lines)-5:]...), nil), len(lines[0])
}

func TestAFileCutAnywhereOpensUpToTheCut(t *testing.T) {
	data, header := short(t)
	const brief = `{"format":"tankd recording","version":1}` + "\n" // since it is read thousands of times
	data, header = append([]byte(brief), data[header:]...), len(brief)
	for cut := header - 1; cut <= len(data); cut++ {
		want := bytes.Count(data[header:min(cut+1, len(data))], []byte("\n"))
		endings := []string{""}
		if cut%50 == 0 {
			endings = append(endings, "\n", "\x00\x00\x00", "\x00\x00stale}\n"+string(data[header:]))
		}
		if cut == header+100 {
			endings = append(endings, strings.Repeat("\x00", MaxLine+1))
		}
		for i, ending := range endings {
			if ending != "" && cut < len(data) && data[cut] == '\n' {
				continue // a whole line without its end is no more than a cut one
			}
			if lines, err := readAll(append(data[:cut:cut], ending...)); err != nil || len(lines) != want {
				t.Fatalf("cut at %d with ending %d: %d lines, want %d: %v", cut, i, len(lines), want, err)
			}
		}
	}
}

func TestAFileAsEditorsSaveItReadsTheSame(t *testing.T) {
	data, _ := short(t)
	want, err := readAll(data)
	must(t, err)
	text := string(data)
	addKeys := strings.NewReplacer(
		`{"time_s"`, `{"sonar":[1],"time_s"`,
		`"readings":{`, `"readings":{"compass_rad":1,`,
		`"seed"`, `"x":{},"seed"`,
	)
	for name, variant := range map[string]string{
		"bom":         "\ufeff" + text,
		"crlf":        strings.ReplaceAll(text, "\n", "\r\n"),
		"blank lines": "\n" + strings.ReplaceAll(text, "\n", "\n \n"),
		"later keys":  addKeys.Replace(text),
	} {
		got, err := readAll([]byte(variant))
		for i := range min(len(got), len(want)) {
			got[i].Event = want[i].Event // it is kept as it is, new keys and all
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestBadFilesAreRefusedWithThePlaceAndTheCause(t *testing.T) {
	data, n := short(t)
	header := string(data[:n])
	for text, want := range map[string]string{
		"":                 "cut short within its first line",
		header[:n/2]:       "cut short within its first line",
		"time,speed\n1,2":  "not a recording",
		`{"version":1}`:    "not a recording",
		"\xff\xfe{\x00\"":  "UTF-8",
		header + "{\n{}\n": "run.jsonl:2: unexpected end",
		header + "{}\n" + `{"time_s":"soon"}` + "\n{}":           `run.jsonl:3: "soon" is not a number`,
		header + strings.Repeat("[", 20000) + "\n{}":             "exceeded max depth",
		header + strings.Repeat("x", MaxLine+1):                  "run.jsonl:2: the line is longer than 16 MB",
		strings.Replace(header, `"version":1`, `"version":2`, 1): "use a newer tankd",
	} {
		if _, err := readAll([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestSeekingLandsShortlyBeforeAnyTime(t *testing.T) {
	r := read(t, sample(t))
	first, last, _ := r.Span()
	for to := first + time.Millisecond; to <= last; to += 37 * time.Millisecond {
		r.SeekTo(to)
		if r.NextUndamaged().At() >= to {
			t.Errorf("it went past %v", to)
		}
		for range 30 {
			if line := r.NextUndamaged(); line == nil || line.At() >= to {
				break
			}
		}
		if line := r.NextUndamaged(); line != nil && line.At() < to {
			t.Errorf("it is far short of %v", to)
		}
	}
}

func FuzzReader(f *testing.F) {
	data, header := short(f)
	f.Add(data)
	f.Add(data[:header+50])
	f.Add([]byte(`{"format":"tankd recording","version":1}` + "\n" +
		`{"time_s":"NaN","step":{"orders":{"plan":{}}},"tick":{"tanks":[{}]}}` + "\n\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := NewReader("fuzz", bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		for line := r.NextUndamaged(); line != nil; line = r.NextUndamaged() {
			if line.Step != nil {
				live := line.Step.Live()
				if !throughJSON(t, *StepOf(&live)).Intact() {
					t.Errorf("%+v does not survive being recorded again", live)
				}
			}
			if line.Tick != nil && len(line.Tick.View().Tanks) != len(line.Tick.Tanks) {
				t.Error("a tank went missing")
			}
		}
		if first, last, _ := r.Span(); first < 0 || last < first {
			t.Errorf("it lasts from %v to %v", first, last)
		}
	})
}
