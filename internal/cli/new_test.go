package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tankd/internal/cli/scaffold"
)

func TestNewNamesTheBotAfterItsFolder(t *testing.T) {
	t.Chdir(t.TempDir()) // outside the clone, which is then found from the build
	a, printed := typing(t, "")
	if err := a.execute([]string{"new", filepath.Join("bots", "MyBot"), "--json"}); err != nil {
		t.Fatal(err)
	}
	var made scaffold.Project
	if err := json.Unmarshal(printed.Bytes(), &made); err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join("bots", "MyBot", "bot.go"))
	if err != nil || made.Name != "mybot" || !strings.Contains(string(source), `"mybot"`) {
		t.Errorf("made %+v, with %v:\n%s", made, err, source)
	}
	if err := a.execute([]string{"new", "second", "--tankd", made.Clone}); err != nil {
		t.Error(err)
	}
	if err := a.execute([]string{"new", "second"}); exitStatus(err) != exitUsage {
		t.Errorf("a second bot of one name gave %v", err)
	}
}

func TestNewMakesNothingAfterAMistake(t *testing.T) {
	t.Chdir(t.TempDir())
	for args, want := range map[string]string{
		"":                "the name is empty",
		"my bot":          "cannot name a bot",
		"2fast":           "starting with a letter",
		"walls":           "named walls",
		"aux":             "cannot name a Go module",
		"v2":              "cannot name a Go module",
		"mybot|--tankd|.": "not a clone of tankd",
	} {
		a, _ := typing(t, "")
		err := a.execute(append([]string{"new"}, strings.Split(args, "|")...))
		left, _ := os.ReadDir(".")
		refused := exitStatus(err) == exitUsage && strings.Contains(err.Error(), want)
		if !refused || len(left) > 0 {
			t.Errorf("%q gave %v and left %v", args, err, left)
		}
	}
}
