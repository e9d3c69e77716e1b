package cli

import (
	"errors"
	"fmt"
	"os"

	"tankd/internal/config"
	"tankd/internal/daemon"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1 // or stopped by a fault
	exitUsage  = 2 // wrong usage or input
	// exitServiceUsage takes the place of exitUsage in the service. Go's runtime also exits with 2, when it crashes,
	// and systemd must tell a crash from a mistake that no restart mends. It is EX_CONFIG of sysexits.h.
	exitServiceUsage = 78
)

// usage marks an error as the user's mistake. It keeps nil as nil.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return daemon.InputError{Err: err}
}

func usagef(format string, args ...any) error { return usage(fmt.Errorf(format, args...)) }

func exitStatus(err error) int {
	switch {
	case err == nil:
		return exitDone
	case !isMistake(err):
		return exitFailed
	case inService():
		return exitServiceUsage
	default:
		return exitUsage
	}
}

// isMistake reports whether an error lies in what the user typed or supplied.
func isMistake(err error) bool {
	return errors.As(err, new(daemon.InputError)) || errors.As(err, new(*config.Error))
}

// inService reports whether tankd.service started this process.
func inService() bool { return os.Getenv("TANKD_SERVICE") != "" }
