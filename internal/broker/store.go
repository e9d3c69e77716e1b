package broker

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const storePattern = "tankd-broker-*"

// A store is the temporary folder that the server insists on. It is locked while in use, so that the next broker can
// tell which folders were left by one that was killed.
type store struct {
	dir  string
	lock *flock.Flock
}

func storeAt(dir string) *store { return &store{dir, flock.New(filepath.Join(dir, "lock"))} }

func newStore() (*store, error) {
	removeAbandoned()
	dir, err := os.MkdirTemp("", storePattern)
	if err != nil {
		return nil, fmt.Errorf("the broker needs a temporary folder, so set TMPDIR to one that can be written: %w", err)
	}
	s := storeAt(dir)
	if err := s.lock.Lock(); err != nil {
		s.remove()
		return nil, fmt.Errorf("locking the broker's temporary folder: %w", err)
	}
	return s, nil
}

func removeAbandoned() {
	dirs, _ := filepath.Glob(filepath.Join(os.TempDir(), storePattern))
	for _, dir := range dirs {
		// A very young folder may belong to a broker that is just about to lock it.
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || time.Since(info.ModTime()) < 10*time.Second {
			continue
		}
		s := storeAt(dir)
		if free, _ := s.lock.TryLock(); free {
			s.remove()
		}
	}
}

// remove does its best, and leaves the rest to the next broker.
func (s *store) remove() {
	_ = s.lock.Close()
	_ = os.RemoveAll(s.dir)
}
