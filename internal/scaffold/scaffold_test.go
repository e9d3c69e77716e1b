package scaffold

import (
	"debug/elf"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tankd/internal/outside"
)

// made writes a new module outside the checkout, and returns its folder and the clone's.
func made(t *testing.T, name string) (dir, clone string) {
	t.Helper()
	clone, err := FindClone("")
	if err != nil {
		t.Fatal(err)
	}
	m, err := New(name, clone)
	if err != nil {
		t.Fatal(err)
	}
	dir = filepath.Join(t.TempDir(), "my bots", name)
	if err := m.Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir, clone
}

// offline runs a line such as "GOOS=linux go build" with no network, and no licence to change go.mod.
func offline(t *testing.T, dir, line string) string {
	t.Helper()
	settings, args, _ := strings.Cut(line, "go ")
	cmd := exec.CommandContext(t.Context(), outside.Program(t, "go"), strings.Fields(args)...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOPROXY=off", "GOFLAGS=-mod=readonly -buildvcs=false", "GOWORK=off")
	cmd.Env = append(cmd.Env, strings.Fields(settings)...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

func TestANewModulePassesItsTestAndIsTheWholeProgram(t *testing.T) {
	if testing.Short() {
		t.Skip("builds tankd")
	}
	dir, _ := made(t, "fmt") // which is also a standard package
	if output := offline(t, dir, "go test -v"); !strings.Contains(output, "--- PASS: TestWinsOnTheSimulatedTank") {
		t.Errorf("the test printed:\n%s", output)
	}
	if output := offline(t, dir, "go run . battle fmt:power=3 surfer --rounds 2 --json"); !strings.Contains(output, `"bot":"fmt:power=3"`) {
		t.Errorf("the battle printed:\n%s", output)
	}
}

// The tutorial's Go blocks begin with their file's name. Its last step is the build for the Pi.
func TestTheTutorialWorksAndCrossCompiles(t *testing.T) {
	if testing.Short() {
		t.Skip("builds tankd for two processors")
	}
	dir, clone := made(t, "mybot")
	page, err := os.ReadFile(filepath.Join(clone, "docs", "tutorial.md"))
	if err != nil {
		t.Fatal(err)
	}
	var printed string
	for _, block := range regexp.MustCompile("(?s)```(go|sh)\r?\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		language, text := block[1], block[2]
		if language == "go" {
			if err := os.WriteFile(filepath.Join(dir, strings.Fields(text)[1]), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			continue
		}
		for _, line := range regexp.MustCompile(`(?m)^(\w+=\w+ )*go (run|test|build).*`).FindAllString(text, -1) {
			printed += offline(t, dir, line)
		}
	}
	if !strings.Contains(printed, "100 rounds") || !strings.Contains(printed, "PASS") {
		t.Errorf("the tutorial printed:\n%s", printed)
	}
	program, err := elf.Open(filepath.Join(dir, "mybot"))
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	if program.Machine != elf.EM_ARM {
		t.Errorf("built for %v", program.Machine)
	}
}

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
	if want := `replace tankd => "` + filepath.ToSlash(clone) + `"`; err != nil || !strings.Contains(string(m["go.mod"]), want) {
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
