// Package need finds what some tests need and a fresh machine lacks: other people's data, other programs, and time.
// .ci/run provides all of it, so every test runs there.
package need

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

// Data returns the path of a file or folder below $TANKD_DATA, and skips the test where that is unset.
func Data(tb testing.TB, name string) string {
	tb.Helper()
	root := os.Getenv("TANKD_DATA")
	if root == "" {
		tb.Skipf("needs %s, which is other people's data: set TANKD_DATA to the folder that holds it", name)
	}
	path := filepath.Join(root, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		tb.Fatalf("TANKD_DATA is set, but: %v", err)
	}
	return path
}

// Long marks a simulation in which no two goroutines run at once, and which takes many seconds under the race
// detector. It is skipped with -short.
func Long(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("a long simulation")
	}
}

// Program returns the path of a program on PATH. Without it the test is skipped, or fails if $TANKD_NO_SKIP is set.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err == nil {
		return path
	}
	if os.Getenv("TANKD_NO_SKIP") != "" {
		tb.Fatalf("TANKD_NO_SKIP is set, but: %v", err)
	}
	tb.Skipf("needs %s on PATH", name)
	return ""
}

// Parallel lets a number of a package's parallel tests run at once, unless go test is given -parallel. Go's default
// is one for each core, which leaves the cores idle while tests wait for the real clock. Call it from TestMain.
func Parallel(tests int) {
	if err := flag.Set("test.parallel", strconv.Itoa(tests)); err != nil {
		panic(err)
	}
}
