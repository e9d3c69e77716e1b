// Package board shows a host's match to people: as frames for the dashboard, and as the terminal's status line.
package board

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/internal/console"
	"tankd/internal/match/host"
	"tankd/internal/seat"
	"tankd/internal/watch/dashboard"
	"tankd/internal/watch/telemetry"
)

const (
	// eventsKept wait for the next frame, which is not taken until someone opens the page.
	eventsKept = 64
	// drawEvery is a little oftener than the page draws, however fast a match runs.
	drawEvery = 15 * time.Millisecond
)

// Board is a [dashboard.Source].
type Board struct {
	console *console.Console
	began   time.Time
	drawn   time.Time
	tick    int // the last whose hits were noted

	mu    sync.Mutex
	frame dashboard.Frame
	// Apart, so that hits cannot push out a note.
	notes, hits []json.RawMessage
}

// New returns an empty board.
func New(c *console.Console) *Board { return &Board{console: c, began: time.Now()} }

// Show takes a picture, from one goroutine at a time.
func (b *Board) Show(p *host.Picture) {
	b.noteHits(p)
	b.mu.Lock()
	news := p.Request != b.frame.Request || p.Over
	b.mu.Unlock()
	if !news && time.Since(b.drawn) < drawEvery {
		return
	}
	b.drawn = time.Now()
	scene := dashboard.Scene{Config: &p.Config, Scale: &p.Scale}
	if len(p.View.Tanks) > 0 {
		scene.View = &p.View
	}
	frame := dashboard.Compose(scene)
	if frame.Request = p.Request; frame.Game != nil {
		frame.Game.Over = p.Over
	}
	for _, body := range p.Bodies {
		frame.Bodies = append(frame.Bodies, dashboard.Body{
			Tank: body.Tank, Planned: pose(body.Planned), Measured: pose(body.Measured),
			Uncertainty: number(body.Uncertainty), Length: number(body.Length), Width: number(body.Width),
		})
	}
	b.mu.Lock()
	b.frame = frame
	b.mu.Unlock()
	b.console.Status(status(p))
}

type number = telemetry.Number

func pose(p arena.Pose) dashboard.Pose {
	return dashboard.Pose{X: number(p.X), Y: number(p.Y), Heading: number(rules.Degrees(p.Heading))}
}

func status(p *host.Picture) string {
	if p.Request != "" || p.View.Tick == 0 || p.Over {
		return p.Request
	}
	var line strings.Builder
	fmt.Fprintf(&line, "round %d tick %d", p.View.Round, p.View.Tick)
	for i := range p.View.Tanks {
		fmt.Fprintf(&line, " | %s %.0f", p.View.Tanks[i].Name, p.View.Tanks[i].Energy)
	}
	return line.String()
}

// Note adds to the page's list of events, from any goroutine.
func (b *Board) Note(clause string) { b.add(&b.notes, telemetry.Notice{Text: clause}) }

func (b *Board) noteHits(p *host.Picture) {
	view := &p.View
	if view.Tick == b.tick {
		return
	}
	b.tick = view.Tick
	for i := range view.Tanks {
		tank := &view.Tanks[i]
		for _, e := range tank.Events {
			if e.Kind == seat.HitByBullet {
				b.add(&b.hits, telemetry.Hit{Shooter: p.Labels[e.Name], Target: tank.Name, Power: number(e.Theirs.Power), Energy: number(tank.Energy)})
			}
		}
	}
}

func (b *Board) add(list *[]json.RawMessage, what telemetry.Happening) {
	event, err := json.Marshal(telemetry.Event{Time: b.now(), What: what})
	b.mu.Lock()
	defer b.mu.Unlock()
	if err == nil {
		*list = append(slices.Delete(*list, 0, max(0, len(*list)+1-eventsKept)), event)
	}
}

// Frame implements [dashboard.Source].
func (b *Board) Frame() dashboard.Frame {
	b.mu.Lock()
	defer b.mu.Unlock()
	frame := b.frame
	frame.Time, frame.Events = b.now(), slices.Concat(b.hits, b.notes)
	b.notes, b.hits = nil, nil
	return frame
}

func (b *Board) now() number { return number(time.Since(b.began).Seconds()) }
