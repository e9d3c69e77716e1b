// Typecheck checks that the module and its tests would compile for each GOOS/GOARCH given.
// go vet and go build would answer that too, but only after compiling every dependency afresh for each.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	for _, platform := range os.Args[1:] {
		goos, goarch, _ := strings.Cut(platform, "/")
		if err := checkPlatform(goos, goarch); err != nil {
			log.Fatalf("%s: %v", platform, err)
		}
	}
}

// A listing is what go list says of a package. It is also that package's importer.
type listing struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
	Standard        bool

	checked map[string]*types.Package
}

func checkPlatform(goos, goarch string) error {
	list := exec.Command("go", "list", "-deps", "-test", "-json=ImportPath,Dir,GoFiles,ImportMap,Standard", "./...")
	list.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		return fmt.Errorf("go list: %w", err)
	}
	files, checked := token.NewFileSet(), map[string]*types.Package{"unsafe": types.Unsafe}
	// Each package is listed after all that it imports.
	for listings := json.NewDecoder(bytes.NewReader(out)); listings.More(); {
		l := listing{checked: checked}
		if err := listings.Decode(&l); err != nil {
			return err
		}
		if l.ImportPath == "unsafe" || strings.HasSuffix(l.ImportPath, ".test") { // built in, or generated
			continue
		}
		checked[l.ImportPath], err = l.check(files, goarch)
		if err != nil {
			return err
		}
	}
	return nil
}

func (l listing) check(files *token.FileSet, goarch string) (*types.Package, error) {
	var parsed []*ast.File
	for _, name := range l.GoFiles {
		file, err := parser.ParseFile(files, filepath.Join(l.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, file)
	}
	var problems error
	config := types.Config{
		Importer: l, Sizes: types.SizesFor("gc", goarch), IgnoreFuncBodies: l.Standard,
		Error: func(err error) { problems = errors.Join(problems, err) },
	}
	path, _, _ := strings.Cut(l.ImportPath, " ") // a package built for a test is "path [test]"
	checked, _ := config.Check(path, files, parsed, nil)
	return checked, problems
}

func (l listing) Import(path string) (*types.Package, error) {
	if mapped, ok := l.ImportMap[path]; ok {
		path = mapped
	}
	if checked, ok := l.checked[path]; ok {
		return checked, nil
	}
	return nil, fmt.Errorf("go list did not give %s", path)
}
