package scaffold

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/mod/modfile"
)

const tankdModule = "tankd"

// FindClone returns the absolute path of a clone of tankd: the folder named, if one is, or else the clone that holds
// the working folder, or else the one that this program was built from.
func FindClone(named string) (string, error) {
	if named != "" {
		if _, err := readModule(named); err != nil {
			return "", err
		}
		return filepath.Abs(named)
	}
	here, _ := os.Getwd()
	_, source, _, _ := runtime.Caller(0) // not absolute in a program built with -trimpath
	for _, dir := range []string{here, filepath.Dir(source)} {
		for ; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, err := readModule(dir); err == nil {
				return dir, nil
			}
		}
	}
	return "", errors.New("a new bot is built against a clone of tankd, and none was found; " +
		"name its folder with --tankd DIR")
}

// readModule returns the go.mod of a clone of tankd.
func readModule(clone string) (*modfile.File, error) {
	notAClone := func(cause error) error {
		const remedy = "give --tankd the folder that holds tankd's go.mod"
		return fmt.Errorf("%s is not a clone of tankd (%w); %s", clone, cause, remedy)
	}
	name := filepath.Join(clone, "go.mod")
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, notAClone(err)
	}
	file, err := modfile.ParseLax(name, text, nil)
	if err != nil {
		return nil, notAClone(err)
	}
	isTankd := file.Module != nil && file.Module.Mod.Path == tankdModule && file.Go != nil
	if !isTankd {
		return nil, notAClone(errors.New("its go.mod is another module's"))
	}
	return file, nil
}
