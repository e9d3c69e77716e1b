package recording

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"tankd/control"
	"tankd/internal/tank/loop"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// disk is a Sink that may be slow, or run out of room.
type disk struct {
	bytes.Buffer
	delay atomic.Int64
	room  atomic.Int64 // 0 is no limit
}

func (d *disk) Write(p []byte) (int, error) {
	time.Sleep(time.Duration(d.delay.Load()))
	if room := int(d.room.Load()); room > 0 && d.Len()+len(p) > room {
		n, _ := d.Buffer.Write(p[:room-d.Len()])
		return n, syscall.ENOSPC
	}
	return d.Buffer.Write(p)
}

func (*disk) Sync() error    { return nil }
func (*disk) Close() error   { return nil }
func (*disk) Rotate() string { return "" }

// testRecorder is a recorder that is fed steps.
type testRecorder struct {
	*Recorder
	steps int64
	mu    sync.Mutex
	said  strings.Builder
}

func recordOn(sink Sink, simulated bool) *testRecorder {
	b := new(testRecorder)
	sayf := func(format string, args ...any) {
		b.mu.Lock()
		defer b.mu.Unlock()
		fmt.Fprintf(&b.said, format, args...)
	}
	header := Header{Format: format, Version: version}
	b.Recorder = New(Options{Header: header, Sink: sink, Simulated: simulated, Sayf: sayf})
	b.Start()
	return b
}

// run makes steps, each after a pause, and returns the time that recording them took.
func (b *testRecorder) run(steps int, pause time.Duration) (heldUp time.Duration) {
	for range steps {
		time.Sleep(pause)
		b.steps++
		began := time.Now()
		b.Step(&loop.Step{Readings: control.Readings{Now: time.Duration(b.steps) * control.Period}}, Status{})
		heldUp += time.Since(began)
	}
	return heldUp
}

func (b *testRecorder) says(text string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.Contains(b.said.String(), text)
}

func read(tb testing.TB, data []byte) *Reader {
	tb.Helper()
	r, err := NewReader("run.jsonl", bytes.NewReader(data), int64(len(data)))
	must(tb, err)
	return r
}

// account checks that every step is either there or in a gap at its own place, and counts both.
func account(tb testing.TB, r *Reader, before int64) (steps, lost int64) {
	tb.Helper()
	for {
		line, err := r.Next()
		if errors.Is(err, io.EOF) {
			return steps, lost
		}
		must(tb, err)
		switch {
		case line.Gap != nil:
			lost += line.Gap.Lines
		case line.Step != nil:
			steps++
			if line.Step.Number != before+steps+lost {
				tb.Fatalf("step %d follows %d steps and %d lost", line.Step.Number, steps-1, lost)
			}
		}
	}
}

func TestASlowOrFullDiskNeverDelaysControlAndItsGapIsMarked(t *testing.T) {
	for said, trouble := range map[string]func(*disk){
		"fallen behind":     func(d *disk) { d.delay.Store(int64(50 * time.Second)) },
		"cannot be written": func(d *disk) { d.room.Store(100_000) },
	} {
		synctest.Test(t, func(t *testing.T) {
			d := new(disk)
			b := recordOn(d, false)
			heldUp := b.run(100, control.Period)
			trouble(d)
			heldUp += b.run(4900, control.Period)
			d.delay.Store(0)
			d.room.Store(0)
			heldUp += b.run(500, control.Period)
			reported := b.Close()
			steps, lost := account(t, read(t, d.Bytes()), 0)
			if heldUp != 0 || lost == 0 || lost != reported || steps+lost != b.steps {
				t.Errorf("%s: held up for %v, with %d steps, %d lost and %d reported",
					said, heldUp, steps, lost, reported)
			}
			if !b.says(said) || !b.says(fmt.Sprintf("lacks %d lines", lost)) {
				t.Errorf("it said %q", b.said.String())
			}
		})
	}
}

func TestASimulationAtFullSpeedWaitsForASlowDisk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := new(disk)
		d.delay.Store(int64(100 * time.Millisecond))
		b := recordOn(d, true)
		heldUp := b.run(3*queueLines, 0)
		reported := b.Close()
		if steps, lost := account(t, read(t, d.Bytes()), 0); steps != b.steps || lost+reported != 0 || heldUp == 0 {
			t.Errorf("%d steps, %d lost, held up for %v", steps, lost, heldUp)
		}
	})
}

func TestASimulationGivesUpOnADiskThatHangsOrIsFull(t *testing.T) {
	for name, c := range map[string]struct {
		delay, pause, bearable time.Duration
		room                   int64
	}{
		"hung":               {delay: time.Hour, bearable: diskTimeout},
		"hung, in real time": {delay: time.Hour, pause: control.Period},
		"full":               {room: 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			d := new(disk)
			d.delay.Store(int64(c.delay))
			d.room.Store(c.room)
			b := recordOn(d, true)
			heldUp := b.run(2*queueLines, c.pause)
			began := time.Now()
			lost := b.Close()
			if heldUp > c.bearable || lost != b.steps || time.Since(began) > diskTimeout {
				t.Errorf("%s: held up for %v, lost %d, and closed in %v", name, heldUp, lost, time.Since(began))
			}
			d.delay.Store(0)
			<-b.done
		})
	}
}

func TestAFloodOfStopsTakesOneLineAStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := new(disk)
		b := recordOn(d, false)
		for range 3 {
			for range 2 * queueLines {
				b.Add(Line{Command: &Command{Name: "stop"}})
			}
			b.run(1, control.Period)
		}
		lost := b.Close()
		if lost != 0 || strings.Count(d.String(), `"cmd":"stop"`) != 3 {
			t.Errorf("lost %d of:\n%.2000s", lost, d)
		}
	})
}

func TestAFolderKeepsTheNewestUnderItsCapAndNothingElseIsTouched(t *testing.T) {
	folder := t.TempDir()
	kept := filepath.Join(folder, "the-stall.jsonl")
	must(t, os.WriteFile(kept, []byte("mine"), 0o644))
	const limit, steps = 1_000_000, 3000
	for range 2 {
		synctest.Test(t, func(t *testing.T) {
			b := recordOn(&Folder{Path: folder, Cap: limit}, false)
			for range steps / 100 {
				b.run(100, control.Period)
				synctest.Wait()
				own, err := (&Folder{Path: folder}).own()
				var total int64
				for _, info := range own {
					total += info.Size()
				}
				must(t, err)
				if total > limit {
					t.Fatalf("%d bytes", total)
				}
			}
			lost := b.Close()
			if lost != 0 {
				t.Errorf("lost %d", lost)
			}
		})
	}
	own, err := (&Folder{Path: folder}).own()
	must(t, err)
	var last int64
	for i, info := range own {
		r, err := Open(filepath.Join(folder, info.Name()))
		must(t, err)
		defer r.Close()
		switch {
		case r.Header.Follows == "":
			last = 0
		case i == 0:
			last = r.NextUndamaged().Step.Number
		case r.Header.Follows != own[i-1].Name():
			t.Errorf("%s follows %s", info.Name(), r.Header.Follows)
		}
		more, _ := account(t, r, last)
		last += more
	}
	text, _ := os.ReadFile(kept)
	firstFileStayed := strings.HasPrefix(own[0].Name(), "00000001")
	if string(text) != "mine" || last != steps || firstFileStayed {
		t.Errorf("the user's file holds %q, the last step is %d, and the oldest file is %s", text, last, own[0].Name())
	}
}

func TestAnEarlierRecordingLastsUntilTheRunBegins(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.jsonl")
	earlier := sample(t)
	must(t, os.WriteFile(path, earlier, 0o644))
	file, err := Create(path)
	must(t, err)
	New(Options{Sink: file}).Close()
	if now, _ := os.ReadFile(path); !bytes.Equal(now, earlier) {
		t.Error("a run that never began changed it")
	}

	file, err = Create(path)
	must(t, err)
	recordOn(file, true).Close()
	if now, _ := os.ReadFile(path); bytes.Count(now, []byte("\n")) != 2 {
		t.Errorf("it holds:\n%.1000s", now)
	}
}

// BenchmarkStep is what recording adds to a step of the control loop, and to the program as a whole.
func BenchmarkStep(b *testing.B) {
	r := read(b, sample(b))
	r.SeekTo(time.Hour)
	line := r.NextUndamaged()
	for line.Step == nil {
		line = r.NextUndamaged()
	}
	step := line.Step.Live()
	b.Run("loop", func(b *testing.B) {
		recorder := New(Options{})
		for b.Loop() {
			recorder.Step(&step, Status{})
			recorder.queue = recorder.queue[:0]
		}
	})
	b.Run("writer", func(b *testing.B) {
		for w := new(writer); b.Loop(); w.pending.Reset() {
			w.encode(line)
		}
	})
}
