package daemon

import (
	"tankd/arena"
	"tankd/internal/telemetry"
)

// page is what the dashboard shows of the tank.
type page struct{}

func (d *Daemon) openPage() error { return nil }

func (p *page) serving() bool { return false }

// show takes a tick, or nil when the game is over.
func (p *page) show(*arena.View) {}

func (p *page) tell(telemetry.Event) {}

func (p *page) close() {}
