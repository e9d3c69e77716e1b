package perception

import (
	"sync/atomic"
	"time"
)

// Status is what good the lidar is doing.
type Status int32

// A lookout is Scanning while it has no arena to find the tank in, or has only just begun.
const (
	Scanning Status = iota
	Located
	Misfit
	Silent
)

func (s Status) String() string { return [...]string{"scanning", "located", "misfit", "silent"}[s] }

// Change is a new status.
type Change struct {
	Status Status
	// Err is the driver's complaint about a lidar that is Silent, if it has one.
	Err error
}

// Status is as of the last step.
func (k *Pipeline) Status() Status { return Status(k.status.current.Load()) }

// Changes has each change of status, for one reader. Those that find it full are dropped.
func (k *Pipeline) Changes() <-chan Change { return k.status.changes }

type statusBoard struct {
	current atomic.Int32
	changes chan Change

	begun           bool
	scanned, fitted time.Duration
}

func (b *statusBoard) update(now time.Duration, v *View, enclosed bool, err error) {
	// Someone who walks close by spoils a few scans, which is no news.
	const silence, misfit = 500 * time.Millisecond, time.Second
	if !b.begun {
		b.begun, b.scanned, b.fitted = true, now, now
	}
	b.scanned = max(b.scanned, v.Scan.At)
	was := Status(b.current.Load())
	status := was
	switch {
	case now-b.scanned > silence:
		status, b.fitted = Silent, now
	case !enclosed:
		status = Scanning
	case v.Fits:
		status, b.fitted = Located, now
	case now-b.fitted > misfit:
		status = Misfit
	}
	if status == was {
		return
	}
	b.current.Store(int32(status))
	b.tell(Change{status, err})
}

func (b *statusBoard) tell(change Change) {
	select {
	case b.changes <- change:
	default:
	}
}
