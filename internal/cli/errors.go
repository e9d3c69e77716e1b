package cli

import (
	"errors"
	"fmt"

	"tankd/internal/config"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1 // or stopped by a fault
	exitUsage  = 2 // wrong usage or input
)

// usageError is a mistake in what the user typed or supplied.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// usage marks an error as the user's mistake. It keeps nil as nil.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

func usagef(format string, args ...any) error { return usage(fmt.Errorf(format, args...)) }

func exitStatus(err error) int {
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, new(usageError)), errors.As(err, new(*config.Error)):
		return exitUsage
	}
	return exitFailed
}
