package host

import (
	"strings"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/internal/config"
	"tankd/internal/field"
	"tankd/internal/match/protocol"
)

// Picture is the match as a spectator sees it.
type Picture struct {
	// Config has the floor that was agreed.
	Config config.Config
	Scale  field.Scale
	// View holds the tanks that stand on the floor where they are to be, even before and between rounds.
	View   arena.View
	Bodies []Body
	// Labels gives the name in View for each name in its events.
	Labels map[string]string
	// Request is what the match is waiting for, in sentences, or "" while it plays.
	Request string
	Over    bool
}

// Body is a tank on the floor. Its sizes are in game units.
type Body struct {
	Tank                       int // an index into the view's tanks
	Planned, Measured          arena.Pose
	Uncertainty, Length, Width float64
}

func (h *host) request(text string) {
	h.picture.Request = strings.TrimSpace(text)
	h.show()
}

func (h *host) show() {
	if h.Show == nil {
		return
	}
	p := &h.picture
	p.Bodies = p.Bodies[:0]
	if h.view == nil {
		h.drawLineUp()
	} else {
		h.drawGame()
	}
	h.Show(p)
}

// drawLineUp shows the tanks on their marks, before there is a game.
func (h *host) drawLineUp() {
	view := &h.picture.View
	*view = arena.View{Round: 1, Field: h.scale.Field, Tanks: view.Tanks[:0]}
	for i, c := range h.tanks {
		view.Tanks = append(view.Tanks, arena.TankView{Name: c.label(), Energy: rules.StartEnergy})
		h.drawChassis(c, i, true)
	}
}

func (h *host) drawGame() {
	p := &h.picture
	tanks := p.View.Tanks[:0]
	tanks = append(tanks, h.view.Tanks...)
	p.View = *h.view
	p.View.Tanks = tanks
	paused := h.phase() != protocol.Playing && !p.Over
	if paused {
		p.View.Bullets = nil
	}
	for i := range tanks {
		name := tanks[i].Name
		if i < len(h.remotes) {
			tanks[i].Name = h.remotes[i].label()
			if c := h.remotes[i].chassis; c != nil {
				h.drawChassis(c, i, paused)
			}
		}
		p.Labels[name] = tanks[i].Name
	}
}

func (h *host) drawChassis(c *chassis, index int, paused bool) {
	p := &h.picture
	if tank := &p.View.Tanks[index]; paused {
		tank.Pose, tank.GunHeading, tank.RadarHeading, tank.RadarSweep = c.at, c.at.Heading, c.at.Heading, 0
		tank.Alive, tank.Shapes = c.out == nil, nil
	}
	// A tank that has yet to be put down has no hull to show, only the place for it.
	if unit := float64(h.scale.Unit); c.placed || c.out != nil {
		p.Bodies = append(p.Bodies, Body{index, c.at, c.expected(), c.last.Uncertainty, c.Length / unit, c.Width / unit})
		p.Scale.Mark = c.mark // which is drawn if this body is the only one
	}
}
