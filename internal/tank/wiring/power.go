package wiring

import (
	"errors"
	"fmt"
	"time"

	"tankd/hal/pi"
)

const (
	retryEvery = 10 * time.Millisecond
	// UsualStop is as long as a sound tank may take to confirm a stop: a slow serial base's next report.
	UsualStop = 150 * time.Millisecond
)

// ErrMayHavePower is the end of a program that gave up before its stop got through.
var ErrMayHavePower = errors.New("the motors may still have power: cut the battery now")

// Retry is how a program keeps trying a stop that does not get through.
type Retry struct {
	// GiveUp is closed when the user gives up. Nothing else ends the tries.
	GiveUp <-chan struct{}
	// Failing is called after each failed try, from the time that the stop is overdue. The reason may be nil.
	Failing func(reason error)
}

// Until repeats a try at stopping until it is done, or returns ErrMayHavePower.
func (r Retry) Until(try func() (done bool, reason error)) error {
	for start := time.Now(); ; time.Sleep(retryEvery) {
		done, reason := try()
		if done {
			return nil
		}
		if time.Since(start) < UsualStop {
			continue
		}
		select {
		case <-r.GiveUp:
			if reason == nil {
				return ErrMayHavePower
			}
			return fmt.Errorf("%w (%w)", ErrMayHavePower, reason)
		default:
			r.Failing(reason)
		}
	}
}

// PowerOff halts a board until it is known to have no power. Nothing else may be driving it.
func (r Retry) PowerOff(board *pi.Board) error {
	return r.Until(func() (bool, error) {
		err := board.Halt()
		return !board.MayHavePower(), err
	})
}
