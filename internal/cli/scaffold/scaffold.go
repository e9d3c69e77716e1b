// Package scaffold makes a Go module for a new bot.
//
// The module is a copy of the package starter, which is compiled and tested like any other.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// placeholder is the starter's folder, and the word in it that the bot's name replaces.
const placeholder = "starter"

//go:embed starter/*.go starter/README.md
var starter embed.FS

// Module is the files of a new module, by name.
type Module map[string][]byte

// New returns the module for a bot with a valid name, to be built against the clone of tankd in a folder.
func New(name, clone string) (Module, error) {
	goMod, err := requirements(name, clone)
	if err != nil {
		return nil, err
	}
	goSum, err := os.ReadFile(filepath.Join(clone, "go.sum"))
	if err != nil {
		return nil, fmt.Errorf("the clone of tankd is incomplete: %w", err)
	}
	m := Module{"go.mod": goMod, "go.sum": goSum, ".gitignore": fmt.Appendf(nil, "/%s\n/%[1]s.exe\n", name)}
	return m, fs.WalkDir(starter, placeholder, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := starter.ReadFile(file)
		m[path.Base(file)] = bytes.ReplaceAll(text, []byte(placeholder), []byte(name))
		return err
	})
}

// requirements is a go.mod that lists all that the clone's does, so that the module builds without looking anything up.
func requirements(name, clone string) ([]byte, error) {
	// A bare name could be that of a standard package, or tankd's own.
	modulePath := "example.com/" + name
	// Go takes a name such as v2 for a version, and would name the program after the rest of the path.
	_, version, _ := module.SplitPathVersion(modulePath)
	if version != "" || module.CheckPath(modulePath) != nil {
		return nil, fmt.Errorf("%s cannot name a Go module; choose another name", name)
	}
	theirs, err := readModule(clone)
	if err != nil {
		return nil, err
	}
	ours := &modfile.File{}
	err = errors.Join(
		ours.AddModuleStmt(modulePath), ours.AddGoStmt(theirs.Go.Version),
		ours.AddReplace(tankdModule, "", filepath.ToSlash(clone), ""),
	)
	required := []*modfile.Require{{Mod: module.Version{Path: tankdModule, Version: "v0.0.0"}}}
	for _, r := range theirs.Require {
		required = append(required, &modfile.Require{Mod: r.Mod, Indirect: true})
	}
	ours.SetRequireSeparateIndirect(required)
	return modfile.Format(ours.Syntax), err
}

// ErrTaken is the error for a folder that is already in use.
var ErrTaken = errors.New("is not a new or empty folder; choose another name, or move it away")

// Write puts the module in a folder that is new or empty. If that fails, none of its files are left.
func (m Module) Write(dir string) error {
	entries, err := os.ReadDir(dir)
	unreadable := err != nil && !errors.Is(err, fs.ErrNotExist)
	if len(entries) > 0 || unreadable {
		return fmt.Errorf("%s %w", dir, ErrTaken)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, content := range m {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			for name := range m {
				_ = os.Remove(filepath.Join(dir, name)) // some were never written
			}
			return err
		}
	}
	return nil
}
