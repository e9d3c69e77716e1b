// Package ld19 reads an LDROBOT LD06 or LD19 lidar, which streams scans down a serial line and takes no orders.
package ld19

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"tankd/hal"
)

// Baud is the rate of the lidar's serial line, which has 8 bits, no parity and one stop bit.
const Baud = 230400

const (
	// A lidar takes up to 3 s from power to its first packet.
	startsWithin = 4 * time.Second
	redialEvery  = 250 * time.Millisecond
)

var errNoScans = errors.New("no scans came")

// Lidar is a [hal.Lidar].
type Lidar struct {
	clock   hal.Clock
	end     context.CancelFunc
	reading sync.WaitGroup
	first   chan struct{}

	mu   sync.Mutex
	scan hal.Scan
	err  error
}

// Open dials a port and waits for a whole scan. Whenever the port fails, it is dialled again. Closing a port must end
// a read that is waiting on it.
func Open(dial func() (io.ReadCloser, error), clock hal.Clock) (*Lidar, error) {
	port, err := dial()
	if err != nil {
		return nil, err
	}
	ctx, end := context.WithCancel(context.Background())
	l := &Lidar{clock: clock, end: end, first: make(chan struct{})}
	l.reading.Go(func() {
		for ; port != nil; port = redial(ctx, dial) {
			l.read(ctx, port)
		}
	})
	select {
	case <-l.first:
		return l, nil
	case <-time.After(startsWithin):
		_, err := l.Scan()
		return nil, errors.Join(cmp.Or(err, errNoScans), l.Close())
	}
}

func redial(ctx context.Context, dial func() (io.ReadCloser, error)) io.ReadCloser {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(redialEvery):
		}
		if port, err := dial(); err == nil {
			return port
		}
	}
}

// read serves one port until it fails or ctx ends, and closes it.
func (l *Lidar) read(ctx context.Context, port io.ReadCloser) {
	closePort := sync.OnceFunc(func() { _ = port.Close() }) // nothing is left to do with a port that will not close
	defer closePort()
	defer context.AfterFunc(ctx, closePort)()

	var assembler scanAssembler
	packets := bufio.NewScanner(port)
	packets.Split(frame)
	for packets.Scan() {
		p := parse(packets.Bytes())
		if scan, whole := assembler.add(&p, l.clock.Now()); whole {
			l.publish(scan)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.err = fmt.Errorf("the serial link to the lidar failed: %w", cmp.Or(packets.Err(), io.EOF))
}

func (l *Lidar) publish(scan hal.Scan) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.scan.Beams == nil {
		close(l.first)
	}
	l.scan, l.err = scan, nil
}

// Scan implements [hal.Lidar].
func (l *Lidar) Scan() (hal.Scan, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.scan, l.err
}

// Close lets go of the port. The lidar spins for as long as it has power.
func (l *Lidar) Close() error {
	l.end()
	l.reading.Wait()
	return nil
}
