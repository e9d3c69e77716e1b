package ld19

import (
	"math"
	"time"

	"tankd/hal"
)

const (
	// onTheWire is the time that a packet takes to send, at ten bits a byte.
	onTheWire = packetSize * 10 * time.Second / Baud
	// A longer gap between packets spoils the turn. They come every 2.7 ms.
	longestGap = 30 * time.Millisecond
	// A lidar that takes this many beams in a turn is jammed: it is under half its slowest speed.
	mostBeams = 2000
)

// scanAssembler gathers packets into scans.
type scanAssembler struct {
	begun bool
	// milliseconds is the last packet's stamp, and sent the same on the tank's clock.
	milliseconds int
	sent         time.Duration

	angle int // the last beam's
	// beams is nil until a turn begins.
	beams       []hal.Beam
	intensities []byte
}

// add takes a packet that arrived at some time, and returns the scan that it completes, if it does.
func (t *scanAssembler) add(p *packet, arrived time.Duration) (scan hal.Scan, whole bool) {
	t.timestamp(p, arrived)
	for i, millimetres := range p.millimetres {
		angle := (p.start + p.span()*i/(packetBeams-1)) % fullTurn
		if wrapped := t.angle-angle > fullTurn/2; wrapped {
			if len(t.beams) > 0 {
				dropStrays(t.beams, t.intensities)
				scan, whole = hal.Scan{At: t.beams[len(t.beams)-1].At, Beams: t.beams}, true
			}
			t.beams = make([]hal.Beam, 0, beamsPerSecond/10+2*packetBeams)
			t.intensities = t.intensities[:0]
		}
		t.angle = angle
		if t.beams == nil || len(t.beams) == mostBeams {
			t.beams = nil
			continue
		}
		at := t.sent - time.Duration(packetBeams-1-i)*time.Second/beamsPerSecond
		if len(t.beams) > 0 {
			at = max(at, t.beams[len(t.beams)-1].At) // stamps are whole milliseconds
		}
		t.intensities = append(t.intensities, p.intensities[i])
		t.beams = append(t.beams, hal.Beam{
			At: at, Angle: 2 * math.Pi * hal.Radians(fullTurn-angle) / fullTurn, Range: hal.Metres(millimetres) / 1000,
		})
	}
	return scan, whole
}

// timestamp works out when a packet was sent. A USB adapter holds bytes back for up to 16 ms, in which a spinning tank
// turns by degrees. So the time comes from the lidar's own stamps, set against the packets that were held back least.
func (t *scanAssembler) timestamp(p *packet, arrived time.Duration) {
	// The lidar's clock may be this much slower than the tank's: 1 in 200.
	const clockTolerance = 200
	since := time.Duration(((p.milliseconds-t.milliseconds)%clockWraps+clockWraps)%clockWraps) * time.Millisecond
	latest := arrived - onTheWire
	t.milliseconds = p.milliseconds
	t.sent = min(latest, t.sent+since+since/clockTolerance)
	packetsLost, clocksApart := since > longestGap, latest-t.sent > time.Second
	if !t.begun || packetsLost || clocksApart {
		t.begun, t.sent = true, latest
		t.beams, t.angle = nil, 0
	}
}
