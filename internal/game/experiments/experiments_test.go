package main

import (
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

func TestTheManualHasEachTableWithItsCommand(t *testing.T) {
	page, err := os.ReadFile("../../../docs/experiments.md")
	if err != nil {
		t.Fatal(err)
	}
	for name, experiment := range experiments {
		got := experiment(&sampler{blocks: 2, rounds: 1, seed: 1})
		wanted := []string{"go run ./internal/game/experiments " + name, "| " + strings.Join(got[0], " | ") + " |"}
		for _, row := range got[1:] {
			if len(row) != len(got[0]) || strings.Contains(strings.Join(row, ""), "NaN") {
				t.Errorf("%s has the row %q", name, row)
			}
			wanted = append(wanted, "\n| "+row[0]+" |")
		}
		for _, text := range wanted {
			if !strings.Contains(string(page), text) {
				t.Errorf("the page lacks %q", text)
			}
		}
	}
}

func TestAnIntervalIsStudents(t *testing.T) {
	var next atomic.Int32
	got := (&sampler{blocks: 5}).measure(func(*rand.Rand) []float64 { return []float64{10 * float64(next.Add(1))} })
	// The deviation of 10, 20 … 50 is 15.81, and t is 2.776 for four degrees of freedom.
	if got[0] != "30.0 ± 19.6" {
		t.Errorf("got %s", got)
	}
}

func TestUnevennessRunsFromFlatToOnePeak(t *testing.T) {
	var flat, peak profile
	for i := range 1500 {
		flat.add((float64(i)+0.5)/750 - 1)
		peak.add(1.02)
	}
	if flat.unevenness() != 0 || math.Abs(peak.unevenness()-100*14.0/15) > 1e-9 {
		t.Errorf("flat is %g and one peak %g", flat.unevenness(), peak.unevenness())
	}
}
