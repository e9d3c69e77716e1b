package calibrate_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tankd/hal"
	"tankd/internal/calibrate"
	"tankd/internal/console"
)

func TestDistancesAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]hal.Metres{
		"62.5 cm\n": 0.625, " 625MM \r\n": 0.625, "0,625 m\n": 0.625, "0\n": 0,
		"\n62.5\n-3 cm\n62.5 m\nfar\n62.5cm\n": 0.625,
	} {
		var said strings.Builder
		terminal := calibrate.NewTerminal(strings.NewReader(typed), false, console.New(&said))
		got, err := terminal.Distance(t.Context(), false)
		must(t, err)
		near(t, typed, got, want, 1e-9)
		asked := strings.Count(said.String(), "Please type a number and its unit")
		if asked != strings.Count(typed, "\n")-1 {
			t.Errorf("%q was corrected %d times", typed, asked)
		}
	}
}

// atKeyboard runs a test in simulated time, with a person who may type at any moment.
func atKeyboard(t *testing.T, test func(*testing.T, *calibrate.Terminal, io.WriteCloser, *strings.Builder)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		in, keys := io.Pipe()
		defer keys.Close()
		var said strings.Builder
		test(t, calibrate.NewTerminal(in, true, console.New(&said)), keys, &said)
	})
}

func TestAnEarlyEnterDoesNotStartTheTank(t *testing.T) {
	t.Parallel()
	atKeyboard(t, func(t *testing.T, person *calibrate.Terminal, keys io.WriteCloser, said *strings.Builder) {
		_, _ = io.WriteString(keys, "\n\n")
		start := time.Now()
		time.AfterFunc(time.Minute, func() { _, _ = io.WriteString(keys, "\n") })
		must(t, person.Prepare(t.Context(), false))
		if time.Since(start) != time.Minute || !strings.Contains(said.String(), "will start to move") {
			t.Errorf("went on after %v, having said:\n%s", time.Since(start), said)
		}
	})
}

func TestEveryQuestionWarnsOfMotionAndCanBeLeft(t *testing.T) {
	t.Parallel()
	atKeyboard(t, func(t *testing.T, person *calibrate.Terminal, keys io.WriteCloser, said *strings.Builder) {
		if _, err := person.LineUp(t.Context()); err == nil || !strings.Contains(err.Error(), "nobody answered") {
			t.Errorf("walking away gives %v", err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := person.Mark(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a stop gives %v", err)
		}
		must(t, keys.Close())
		_, err := person.Distance(t.Context(), true)
		if err == nil || !strings.Contains(err.Error(), "input has ended") {
			t.Errorf("the end of the input gives %v", err)
		}
		if warnings := strings.Count(strings.ToLower(said.String()), "stand back"); warnings != 3 {
			t.Errorf("%d warnings in:\n%s", warnings, said)
		}
		for line := range strings.Lines(said.String()) {
			if len(line) > 80 {
				t.Errorf("too wide for a terminal: %s", line)
			}
		}
	})
}
