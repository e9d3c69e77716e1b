package daemon

import (
	"slices"
	"sync"
	"sync/atomic"

	"tankd/arena"
	"tankd/internal/config"
	"tankd/internal/game/driven"
	"tankd/internal/watch/dashboard"
	"tankd/internal/watch/telemetry"
)

// eventsWaiting is how many events are kept for the next frame, which may not be taken until someone opens the page.
const eventsWaiting = 128

// page is what the dashboard shows of the tank. The control loop never touches it, and the game only leaves copies.
type page struct {
	server atomic.Pointer[dashboard.Server]

	// mu is only ever held to copy, so the game waits for no encoding and no viewer.
	mu     sync.Mutex
	view   arena.View // has no tanks until a game has begun
	over   bool
	events []telemetry.Event
}

func (d *Daemon) openPage() error {
	c := &d.Rig.Config
	// Without a field a simulation is unpaced, and over before a browser could open.
	if c.HTTP.Listen == config.Off || d.Scale == nil && d.Rig.Stepped {
		return nil
	}
	about := dashboard.About{Name: c.ID, Kind: d.Rig.Kind(), Version: d.Version, Bots: d.Bots}
	if d.Rig.Surveyed {
		about.Opponents = []string{driven.AgainstObjects}
	}
	server, err := dashboard.Start(dashboard.Options{Listen: c.HTTP.Listen, Source: pageSource{d}, Commands: d.commands, Console: d.Console, About: about})
	d.page.server.Store(server)
	return err
}

func (p *page) serving() bool { return p.server.Load() != nil }

// show takes a tick, or nil when the game is over.
func (p *page) show(view *arena.View) {
	if !p.serving() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.over = view == nil; !p.over {
		copyView(&p.view, view)
	}
}

// copyView copies what is drawn, into the memory that to already has.
func copyView(to, from *arena.View) {
	to.Round, to.Tick, to.Field = from.Round, from.Tick, from.Field
	to.Bullets = append(to.Bullets[:0], from.Bullets...)
	to.Tanks = slices.Grow(to.Tanks[:0], len(from.Tanks))[:len(from.Tanks)]
	for i, tank := range from.Tanks {
		tank.Shapes, tank.Events, tank.Log = append(to.Tanks[i].Shapes[:0], tank.Shapes...), nil, nil
		tank.Objects = append(to.Tanks[i].Objects[:0], tank.Objects...)
		to.Tanks[i] = tank
	}
}

func (p *page) tell(event telemetry.Event) {
	if _, scan := event.What.(telemetry.Scan); scan || !p.serving() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.events) == eventsWaiting {
		// A bot's doings go first, so that a talkative one cannot push out a fault or a result.
		oldest := max(0, slices.IndexFunc(p.events, func(e telemetry.Event) bool { return e.Bot != "" }))
		p.events = slices.Delete(p.events, oldest, oldest+1)
	}
	p.events = append(p.events, event)
}

func (p *page) close() { p.server.Load().Close() }

// pageSource is the daemon as a [dashboard.Source].
type pageSource struct{ d *Daemon }

func (s pageSource) Frame() dashboard.Frame {
	d, p := s.d, &s.d.page
	scene := dashboard.Scene{Config: &d.Rig.Config, Scale: d.Scale}
	if k := d.Rig.Perception; k != nil {
		scene.LidarStatus, scene.Scan = k.Status().String(), k.Latest()
	}
	p.mu.Lock()
	if len(p.view.Tanks) > 0 {
		scene.View = new(arena.View)
		copyView(scene.View, &p.view)
	}
	over := p.over
	scene.Events, p.events = p.events, nil
	p.mu.Unlock()

	state := d.state()
	state.Dropped, scene.State = d.telemetry.Dropped(), &state
	frame := dashboard.Compose(scene)
	if frame.Game != nil {
		frame.Game.Over = over
	}
	if request := d.request.Load(); request != nil {
		frame.Request = *request
	}
	return frame
}
