// Package secret holds passwords so that they are not printed by accident, and generates the one that guards a tank.
package secret

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
)

// Text is a password. Printing, logging and encoding it all give a placeholder; string(t) gives the password.
type Text string

const placeholder = "[hidden]"

// Format hides the text from every printing verb.
func (Text) Format(f fmt.State, _ rune) { fmt.Fprint(f, placeholder) }

// MarshalText hides the text from JSON and from logs.
func (Text) MarshalText() ([]byte, error) { return []byte(placeholder), nil }

// Path returns where this user's generated secret is kept: in the state folder that systemd gives a service, and
// otherwise beside the user's configuration.
func Path() (string, error) {
	if dirs := filepath.SplitList(os.Getenv("STATE_DIRECTORY")); len(dirs) > 0 {
		return filepath.Join(dirs[0], "secret"), nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("nowhere to keep the secret: %w", err)
	}
	return filepath.Join(dir, "tankd", "secret"), nil
}

// Keep returns the secret in the file at path. If there is none it generates one, readable by its owner only.
func Keep(path string) (Text, error) {
	text, err := read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return generate(path)
	}
	return text, err
}

func read(path string) (Text, error) {
	const shortest = 16
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	// Windows has no such bits, and keeps other users out of the profile folder instead.
	othersHaveAccess := runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0
	if othersHaveAccess {
		return "", fmt.Errorf("%s: other users have access to this secret: "+
			"delete the file to get a new one, or run chmod 600 on it", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text := strings.TrimSpace(string(data))
	if len(text) < shortest {
		return "", fmt.Errorf("%s: the secret has fewer than %d characters: "+
			"delete the file to get a new one", path, shortest)
	}
	return Text(text), nil
}

func generate(path string) (Text, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", fmt.Errorf("keeping the secret: %w", err)
	}
	// Two programs that start together must end up with the same secret.
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", fmt.Errorf("keeping the secret: %w", err)
	}
	defer lock.Close()
	if text, err := read(path); !errors.Is(err, fs.ErrNotExist) {
		return text, err
	}
	text := rand.Text()
	if err := maybe.WriteFile(path, []byte(text+"\n"), 0o600); err != nil {
		return "", fmt.Errorf("keeping the secret: %w", err)
	}
	return Text(text), nil
}
