package pi

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"tankd/hal"
)

// output is a device that can move or fire something.
type output interface {
	// MayBeOn is true from an order for power until the device is known to have taken a halt.
	MayBeOn() bool
}

// Halt orders every output off, and never waits. Its error says why an order is not getting through. Even without one
// the order may still be on its way: see MayHavePower.
func (b *Board) Halt() error {
	var tracksErr, triggerErr, turretErr error
	if b.Tank.Tracks != nil {
		tracksErr = b.Tank.Tracks.Halt()
	}
	if b.Tank.Trigger != nil {
		triggerErr = b.Tank.Trigger.Set(false)
	}
	if b.Tank.Turret != nil {
		turretErr = b.Tank.Turret.Halt()
	}
	return cmp.Or(tracksErr, triggerErr, turretErr)
}

// MayHavePower reports whether the tracks, the turret or the trigger have been given power, and are not yet known to
// have lost it. It never waits.
func (b *Board) MayHavePower() bool { return slices.ContainsFunc(b.outputs, output.MayBeOn) }

// baseTimeout is how long a serial base that hears nothing takes to stop itself: its heartbeat of 300 ms, and then its
// own speed loop's braking, with some to spare.
const baseTimeout = time.Second

// baseTracks follows the power of a serial base, which acknowledges nothing. A halt is taken to have arrived once a
// later report shows that the link is up. Failing that, the base stops itself.
type baseTracks struct {
	hal.Tracks
	tank *hal.Tank

	mu                  sync.Mutex
	driving             bool
	timeoutAt, haltedAt time.Duration
}

func (o *opener) watchBase() {
	base := &baseTracks{Tracks: o.tank.Tracks, tank: new(*o.tank)}
	o.tank.Tracks = base
	o.board.outputs = append(o.board.outputs, base)
}

func (t *baseTracks) Drive(left, right hal.Duty) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.driving = true
	if left != 0 || right != 0 {
		t.timeoutAt = t.tank.Clock.Now() + baseTimeout
	}
	return t.Tracks.Drive(left, right)
}

func (t *baseTracks) Halt() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.driving {
		t.driving, t.haltedAt = false, t.tank.Clock.Now()
	}
	return t.Tracks.Halt()
}

func (t *baseTracks) MayBeOn() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	haltArrived := !t.driving && t.lastReport() > t.haltedAt
	return !haltArrived && t.tank.Clock.Now() < t.timeoutAt
}

// lastReport ignores the sensors' errors, which come with the last good sample.
func (t *baseTracks) lastReport() time.Duration {
	rotation, _ := t.tank.Gyro.Rotation()
	if t.tank.Encoders == nil {
		return rotation.At
	}
	travel, _ := t.tank.Encoders.Travel()
	return max(rotation.At, travel.At)
}
