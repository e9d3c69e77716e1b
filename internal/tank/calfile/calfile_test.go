package calfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tankd/internal/tank/calfile"
)

const sample = "../../../calibration/testdata/version1.json"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func floorIn(t *testing.T, path string) string {
	t.Helper()
	c, err := calfile.Load(path)
	must(t, err)
	return c.Floor
}

func TestSavingKeepsThePreviousOne(t *testing.T) {
	c, err := calfile.Load(sample)
	must(t, err)
	path := filepath.Join(t.TempDir(), "new folder", "tank.json")
	must(t, calfile.Prepare(path))
	before := ""
	for _, c.Floor = range []string{"first", "second", "third"} {
		previous, err := calfile.Save(path, *c)
		must(t, err)
		kept := (previous == "") == (before == "") && (previous == "" || floorIn(t, previous) == before)
		if floorIn(t, path) != c.Floor || !kept {
			t.Errorf("after the %s, the previous one is %q", c.Floor, previous)
		}
		before = c.Floor
	}
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 2 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestTheOldOneStaysIfItCannotBeCopied(t *testing.T) {
	c, err := calfile.Load(sample)
	must(t, err)
	path := filepath.Join(t.TempDir(), "tank.json")
	_, err = calfile.Save(path, *c)
	must(t, err)
	must(t, os.Mkdir(calfile.Beside(path, "previous.json"), 0o755))
	c.Floor = "new"
	if _, err := calfile.Save(path, *c); err == nil || floorIn(t, path) != "carpet" {
		t.Errorf("got %v, and the floor %s", err, floorIn(t, path))
	}
}

func TestLoading(t *testing.T) {
	data, err := os.ReadFile(sample)
	must(t, err)
	path := filepath.Join(t.TempDir(), "tank.json")
	if _, err := calfile.Load(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	must(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(string(data), "\n", "\r\n")), 0o644))
	if floor := floorIn(t, path); floor != "carpet" {
		t.Errorf("as Notepad saves it, the floor is %q", floor)
	}
	must(t, os.WriteFile(path, []byte(strings.Replace(string(data), `"carpet",`, `carpet,`, 1)), 0o644))
	if _, err := calfile.Load(path); err == nil || !strings.Contains(err.Error(), "tank.json:4: ") {
		t.Errorf("got %v, want the line", err)
	}
}
