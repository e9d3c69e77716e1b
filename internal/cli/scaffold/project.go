package scaffold

import (
	"errors"
	"path/filepath"
	"strings"

	"tankd/bots"
	"tankd/internal/game/catalogue"
)

// Project is a new bot's module, and the folder that it is for.
type Project struct {
	Name   string `json:"name"`
	Folder string `json:"folder"`
	Clone  string `json:"tankd"`
	module Module
}

// NewProject names a bot after its folder, and writes nothing yet. The clone is chosen by [FindClone].
func NewProject(folder, clone string) (p Project, err error) {
	if folder == "" {
		return p, errors.New("the name is empty; give one such as mybot")
	}
	p.Folder, err = filepath.Abs(folder)
	if err != nil {
		return p, err
	}
	p.Name = strings.ToLower(filepath.Base(p.Folder))
	// The new program would refuse a name that is malformed or a built-in bot's, so try it in the same way.
	if _, err := catalogue.New(bots.Bot{Name: p.Name, Run: func(*bots.Tank) {}}); err != nil {
		return p, err
	}
	p.Clone, err = FindClone(clone)
	if err != nil {
		return p, err
	}
	p.module, err = New(p.Name, p.Clone)
	return p, err
}

// Write is [Module.Write] in the project's folder.
func (p Project) Write() error { return p.module.Write(p.Folder) }
