package host

import (
	"strings"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/hal"
	"tankd/internal/match/protocol"
	"tankd/internal/watch/monitor"
)

func (h *host) request(text string) {
	h.scene.Request = strings.TrimSpace(text)
	h.show()
}

func (h *host) show() {
	if h.Show == nil {
		return
	}
	scene := &h.scene
	scene.Bodies = scene.Bodies[:0]
	if h.view == nil {
		h.drawLineUp()
	} else {
		h.drawGame()
	}
	h.Show(scene)
}

// drawLineUp shows the tanks on their marks, before there is a game.
func (h *host) drawLineUp() {
	view := &h.scene.View
	*view = arena.View{Round: 1, Field: h.scale.Field, Tanks: view.Tanks[:0]}
	for i, c := range h.tanks {
		view.Tanks = append(view.Tanks, arena.TankView{Name: c.label(), Energy: rules.StartEnergy})
		h.drawChassis(c, i, true)
	}
}

func (h *host) drawGame() {
	scene := &h.scene
	tanks := scene.View.Tanks[:0]
	tanks = append(tanks, h.view.Tanks...)
	scene.View = *h.view
	scene.View.Tanks = tanks
	paused := h.phase() != protocol.Playing && !scene.Over
	if paused {
		scene.View.Bullets = nil
	}
	for i := range tanks {
		name := tanks[i].Name
		if i < len(h.remotes) {
			tanks[i].Name = h.remotes[i].label()
			if c := h.remotes[i].chassis; c != nil {
				h.drawChassis(c, i, paused)
			}
		}
		scene.Labels[name] = tanks[i].Name
	}
}

func (h *host) drawChassis(c *chassis, index int, paused bool) {
	scene := &h.scene
	if tank := &scene.View.Tanks[index]; paused {
		tank.Pose, tank.GunHeading, tank.RadarHeading, tank.RadarSweep = c.at, c.at.Heading, c.at.Heading, 0
		tank.Alive, tank.Shapes = c.out == nil, nil
	}
	// A tank that has yet to be put down has no hull to show, only the place for it.
	if c.placed || c.out != nil {
		scene.Bodies = append(scene.Bodies, monitor.Body{
			Tank: index, Planned: h.scale.OnFloor(c.at), Measured: h.scale.OnFloor(c.expected()),
			Uncertainty: hal.Metres(c.last.Uncertainty) * h.scale.Unit,
			Hull:        monitor.Size{X: hal.Metres(c.Length), Y: hal.Metres(c.Width)},
		})
		scene.Scale.Mark = c.mark // which is drawn if this body is the only one
	}
}
