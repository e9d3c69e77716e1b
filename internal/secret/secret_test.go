package secret

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestEveryoneGetsTheSameSecret(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tankd", "secret")
	texts := make([]Text, 8)
	var wg sync.WaitGroup
	for i := range texts {
		wg.Go(func() {
			var err error
			texts[i], err = Keep(path)
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	for _, text := range texts {
		if text != texts[0] || len(text) < 26 {
			t.Fatalf("got %q and %q", string(texts[0]), string(text))
		}
	}
	if other, _ := Keep(path + "2"); other == texts[0] {
		t.Error("two files hold the same secret")
	}
}

func TestRefusesAWeakFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix permissions")
	}
	for content, mode := range map[string]os.FileMode{"": 0o600, "long enough, but open to all": 0o644} {
		path := filepath.Join(t.TempDir(), "secret")
		if err := os.WriteFile(path, []byte(content), mode); err != nil {
			t.Fatal(err)
		}
		if err := os.Chmod(path, mode); err != nil {
			t.Fatal(err)
		}
		if _, err := Keep(path); err == nil || !strings.Contains(err.Error(), "delete the file") {
			t.Errorf("%q with mode %v: %v", content, mode, err)
		}
	}
}

func TestTextIsNeverPrinted(t *testing.T) {
	v := struct{ Password Text }{"swordfish"}
	var out strings.Builder
	fmt.Fprintf(&out, "%v %+v %#v %s %q", v, v, v, v.Password, v.Password)
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "all", v, "one", v.Password)
	if err := json.NewEncoder(&out).Encode(v); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(out.String(), "swordfish") {
		t.Error(out.String())
	}
}
