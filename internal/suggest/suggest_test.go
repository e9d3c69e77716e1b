package suggest

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	bots := []string{"bubonic", "randommovement", "ramfire", "SittingDuck"}
	for word, want := range map[string]string{
		"bubonik":                         "bubonic",
		"RandomMovementBot":               "randommovement",
		"random":                          "randommovement",
		"DUCK":                            "SittingDuck",
		"ramfrie":                         "ramfire",
		strings.Repeat("bubonic ", 1<<16): "bubonic",
	} {
		if got := Nearest(word, bots); got != want {
			t.Errorf("Nearest(%.20q) = %q, want %q", word, got, want)
		}
	}
	if got := Nearest("bubonic", nil); got != "" {
		t.Errorf("with no valid names, Nearest = %q", got)
	}
}
