package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// NewFile returns where a new configuration belongs: at path, or in the user's file if path is "".
// It fails if something is there already.
func NewFile(path string) (_ string, err error) {
	if path == "" {
		path, err = UserFile()
		if err != nil {
			return "", err
		}
	}
	if _, err := os.Lstat(path); err == nil {
		return "", alreadyThere(path)
	}
	return path, nil
}

// Create writes a new file. It fails if the file exists, and leaves none behind that is half written.
func Create(path string, text []byte) error {
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	var file *os.File
	if err == nil {
		// The service runs as another user, and must be able to read it.
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	}
	if errors.Is(err, fs.ErrExist) {
		return alreadyThere(path)
	} else if err != nil {
		return &Error{Err: fmt.Errorf("%w: name a file that you can write with --config", err)}
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func alreadyThere(path string) error {
	const remedy = "edit it, move it away, or name another file with --config"
	return &Error{Err: fmt.Errorf("%s exists already, and is unchanged: %s", path, remedy)}
}
