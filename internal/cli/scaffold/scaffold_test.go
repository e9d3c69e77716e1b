package scaffold

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAClonesPathMayHaveSpaces(t *testing.T) {
	clone := filepath.Join(t.TempDir(), "my clone")
	if err := (Module{"go.mod": []byte("module tankd\r\ngo 1.26.0\r\n"), "go.sum": nil}).Write(clone); err != nil {
		t.Fatal(err)
	}
	t.Chdir(clone)
	found, err := FindClone("")
	if err != nil || found != clone {
		t.Fatalf("from inside %s, found %s, %v", clone, found, err)
	}
	m, err := New("mybot", found)
	want := `replace tankd => "` + filepath.ToSlash(clone) + `"`
	if err != nil || !strings.Contains(string(m["go.mod"]), want) {
		t.Errorf("got %v and\n%s\nwant %s", err, m["go.mod"], want)
	}
}

func TestWriteLeavesOtherPeoplesFilesAlone(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "bot.go")
	if err := (Module{"bot.go": []byte("mine")}).Write(dir); err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{dir, mine} {
		err := Module{"bot.go": []byte("new")}.Write(target)
		if kept, _ := os.ReadFile(mine); !errors.Is(err, ErrTaken) || string(kept) != "mine" {
			t.Errorf("writing to %s gave %v and left %q", target, err, kept)
		}
	}
}
