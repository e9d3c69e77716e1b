package board

import (
	"io"
	"math/rand/v2"
	"time"

	"tankd/hal"
	"tankd/internal/parts"
)

// adapterHolds is how long a common USB serial adapter keeps bytes before it passes them on.
const adapterHolds = 16 * time.Millisecond

// lidar is a lidar behind a USB adapter.
type lidar struct {
	chip      lidarModel
	baud      int
	held      []byte
	heldSince time.Duration
	port      *port // while a program has it open
}

func (b *Board) fitLidar() {
	model := lidarModels[parts.FindLidar(b.wiring.Lidar.Model).Name]
	b.lidar.baud = model.baud
	b.lidar.chip = model.make(rand.New(rand.NewPCG(b.options.Seed, 0x1d19)))
	b.tank.FitLidar(b.wiring.Lidar.Mount)
	b.tank.TapLidar(func(beam hal.Beam) {
		l := &b.lidar
		packet := l.chip.Take(beam.At, 360-float64(beam.Angle)/degree, float64(beam.Range))
		if packet != nil && b.faults[NoisyLidar] && b.random.IntN(10) == 0 {
			packet[b.random.IntN(len(packet))] ^= 1 << b.random.IntN(8)
		}
		l.held = append(l.held, packet...)
		if beam.At-l.heldSince < adapterHolds {
			return
		}
		if l.port != nil && !b.faults[SilentLidar] {
			select {
			case l.port.queue <- l.held:
			default: // nobody is reading
			}
		}
		l.held, l.heldSince = nil, beam.At
	})
}

func (h handle) openSerial(device string, baud int) (io.ReadWriteCloser, error) {
	b := h.board
	if b.wiring.Lidar.Enabled && device == b.wiring.Lidar.Port {
		return h.openPort(device, baud, socket{&b.lidar.port, true, b.lidar.baud, UnpluggedLidar})
	}
	isBase := b.base != nil && device == b.wiring.Base.Port
	return h.openPort(device, baud, socket{&b.port, isBase, 115200, Unplugged})
}
