//go:build unix

package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// endingSignals are those that end a command which drives hardware.
var endingSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGTSTP, syscall.SIGQUIT}

// guardAgainstJobControl keeps the shell from suspending or killing a process whose motors would run on without it.
// Ctrl-Z and Ctrl-\ end the context instead, and a closed pipe or a terminal in the background is only an error.
func guardAgainstJobControl(ctx context.Context) (context.Context, context.CancelFunc) {
	signal.Ignore(syscall.SIGPIPE, syscall.SIGTTIN, syscall.SIGTTOU)
	return signal.NotifyContext(ctx, syscall.SIGTSTP, syscall.SIGQUIT)
}
