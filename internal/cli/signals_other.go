//go:build !unix

package cli

import (
	"context"
	"os"
	"syscall"
)

// endingSignals are those that end a command which drives hardware.
var endingSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

// guardAgainstJobControl has nothing to guard against on a system without it.
func guardAgainstJobControl(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithCancel(ctx)
}
