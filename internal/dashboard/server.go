package dashboard

import (
	"errors"

	"tankd/internal/console"
)

// Options describe a page.
type Options struct {
	// Listen is HOST:PORT. Beyond loopback the page asks for this user's secret.
	Listen string
	About  About
	Source Source
	// Commands is nil if there is nothing to command, and then the page has no stop button.
	Commands Commander
	// Console is told the page's address.
	Console *console.Console
}

// Server serves one page.
type Server struct{}

// Start serves the page until Close, and says where. If it cannot have the port, it takes a free one.
func Start(Options) (*Server, error) { return nil, errors.ErrUnsupported }

// Close shows viewers a last frame, and disconnects them. A nil Server does nothing.
func (s *Server) Close() {}
