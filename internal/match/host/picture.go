package host

import (
	"strings"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/internal/config"
	"tankd/internal/driven"
	"tankd/internal/match/protocol"
)

// Picture is the match as a spectator sees it.
type Picture struct {
	// Config has the floor that was agreed.
	Config config.Config
	Scale  driven.Scale
	// View holds the tanks that stand on the floor where they are to be, even before and between rounds.
	View   arena.View
	Bodies []Body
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
	tanks := p.View.Tanks[:0]
	p.View, p.Bodies = arena.View{Field: h.scale.Field}, p.Bodies[:0]
	if h.view != nil {
		p.View, tanks = *h.view, append(tanks, h.view.Tanks...)
	}
	between := h.phase() != protocol.Playing && !p.Over
	for i, r := range h.remotes {
		c := r.chassis
		if h.view == nil && c == nil {
			continue
		}
		if h.view == nil {
			i, tanks = len(tanks), append(tanks, arena.TankView{Alive: true, Energy: rules.StartEnergy})
		}
		tank := &tanks[i]
		if tank.Name = r.label(); c == nil {
			continue
		}
		if between {
			tank.Pose, tank.GunHeading, tank.RadarHeading, tank.RadarSweep = c.at, c.at.Heading, c.at.Heading, 0
			tank.Alive, tank.Shapes = c.out == nil, nil
		}
		// A tank that has yet to be put down has no hull to show, only the place for it.
		if unit := float64(h.scale.Unit); c.placed || c.out != nil {
			p.Bodies = append(p.Bodies, Body{i, c.at, c.expected(), c.last.Uncertainty, c.Length / unit, c.Width / unit})
		}
	}
	if p.View.Tanks = tanks; between {
		p.View.Bullets = nil
	}
	h.Show(p)
}
