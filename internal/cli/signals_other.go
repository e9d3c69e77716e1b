//go:build !unix

package cli

import "context"

// guardAgainstJobControl has nothing to guard against on a system without it.
func guardAgainstJobControl(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithCancel(ctx)
}
