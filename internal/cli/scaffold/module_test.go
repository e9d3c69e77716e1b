//go:build !race

package scaffold

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tankd/internal/testkit/need"
)

// made writes a new module outside the checkout, and returns its folder and the clone's.
// These tests run in other processes, where the race detector sees nothing, so a build with it leaves them out.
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
// Vet is off because it would go through every dependency, and the linter has seen these files.
func offline(t *testing.T, dir, line string) string {
	t.Helper()
	settings, args, _ := strings.Cut(line, "go ")
	cmd := exec.CommandContext(t.Context(), need.Program(t, "go"), strings.Fields(args)...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOPROXY=off", "GOFLAGS=-mod=readonly -buildvcs=false -vet=off", "GOWORK=off")
	cmd.Env = append(cmd.Env, strings.Fields(settings)...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

func TestANewModulePassesItsTest(t *testing.T) {
	if testing.Short() {
		t.Skip("builds tankd")
	}
	dir, _ := made(t, "fmt") // which is also a standard package
	if output := offline(t, dir, "go test -v"); !strings.Contains(output, "--- PASS: TestWinsOnTheSimulatedTank") {
		t.Errorf("the test printed:\n%s", output)
	}
}

func TestTheReferencesFirstBotRunsInANewModule(t *testing.T) {
	if testing.Short() {
		t.Skip("builds tankd")
	}
	dir, clone := made(t, "hunter")
	page, err := os.ReadFile(filepath.Join(clone, "docs", "writing-a-bot.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(page), "```go")
	source, _, _ := strings.Cut(rest, "```")
	if err := os.WriteFile(filepath.Join(dir, "bot.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	if output := offline(t, dir, "go run . battle hunter sittingduck --rounds 3 --json"); !strings.Contains(output, `"bot":"hunter","rounds":3,"firsts":3`) {
		t.Errorf("the battle printed:\n%s", output)
	}
}

// The tutorial's Go blocks begin with their file's name. Its last step is the build for the Pi, whose flags are
// those of packaging/build, so that the two compile the dependencies once between them.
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
