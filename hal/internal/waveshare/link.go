package waveshare

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

const (
	tick        = 10 * time.Millisecond
	redialEvery = 250 * time.Millisecond
	// longestLine is several times a base's longest. What does not fit is noise, and is skipped.
	longestLine = 2048
	// bootSilence is shorter than any restart. The settings are sent again after so long a silence.
	bootSilence = 250 * time.Millisecond
	// byteTime is how long the wire takes over a byte and its start and stop bits. A report takes 11 ms.
	byteTime = 10 * time.Second / Baud
)

// run serves the port, and its successors, until the base is closed.
func (b *Base) run(ctx context.Context, port io.ReadWriteCloser) {
	defer close(b.done)
	for port != nil {
		if err := b.serve(ctx, port); err != nil {
			b.mu.Lock()
			b.linkErr = fmt.Errorf("the serial link to the base failed: %w", err)
			b.orders.halt()
			b.mu.Unlock()
		}
		port = b.redial(ctx)
	}
}

func (b *Base) redial(ctx context.Context) io.ReadWriteCloser {
	for b.options.Redial != nil {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(redialEvery):
		}
		if port, err := b.options.Redial(); err == nil {
			b.mu.Lock()
			b.linkErr, b.orders.nextSettings = nil, 0
			b.mu.Unlock()
			return port
		}
	}
	return nil
}

// serve writes to one port until that fails or ctx ends, and owns the goroutine that reads it.
func (b *Base) serve(ctx context.Context, port io.ReadWriteCloser) error {
	var readErr error
	readDone := make(chan struct{})
	go func() {
		defer close(readDone)
		readErr = b.read(port)
	}()
	defer func() {
		_ = port.Close() // nothing is left to do with a port that will not close
		<-readDone
	}()
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for out := []byte{'\n'}; ; out = out[:0] {
		b.mu.Lock()
		out = b.orders.due(out, b.clock.Now(), &b.sensors)
		b.mu.Unlock()
		if len(out) > 0 {
			if _, err := port.Write(out); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return Stop(port)
		case <-readDone:
			_ = Stop(port) // the other wire may still work
			return readErr
		case <-b.wake:
		case <-ticker.C:
		}
	}
}

func (b *Base) read(port io.Reader) error {
	lines := bufio.NewReaderSize(dotWatcher{port, b.noteBooting}, longestLine)
	for {
		line, err := lines.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		behind, _ := lines.Peek(lines.Buffered()) // which cannot fail, and leaves the line in place
		b.receive(line, b.clock.Now()-leastAge(line, behind))
	}
}

// leastAge is how long ago a line must have been made, given the bytes that have come behind it. Those pile up when
// the computer pauses. The wire has carried them all, and the base leaves a period between its reports.
func leastAge(line, behind []byte) time.Duration {
	feedback := []byte(`"T":1001`)
	reports := bytes.Count(line, feedback) + bytes.Count(behind, feedback)
	waited := max(time.Duration(len(behind))*byteTime, time.Duration(reports-1)*rosPeriod)
	return time.Duration(len(line))*byteTime + waited
}

func (b *Base) noteBooting() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.booting = true
}

// receive takes a line that was made no later than some time.
func (b *Base) receive(line []byte, made time.Duration) {
	r, ok := decode(line)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lines++
	if !ok {
		b.booting = b.booting || isBootText(line)
		if bytes.Contains(line, bootBanner) {
			b.sensors.forgetOrigins()
			b.restarted()
		}
		return
	}
	made = max(made, b.lastReport+byteTime) // samples keep their order, however the port bunches them
	if !b.sensors.reporting() {
		b.firstReport = made
	}
	if !b.sensors.reporting() || made-b.lastReport > bootSilence {
		b.setUpAgain()
	}
	b.lastReport = made
	if b.orders.sent != [2]int{} {
		b.sensors.powered = made
	}
	restarted := b.sensors.add(made, &r)
	if restarted {
		b.restarted()
	}
}

func (b *Base) restarted() {
	wasDriving := b.orders.halt()
	if wasDriving {
		b.tripped = errRestarted
	}
	b.setUpAgain()
}

// setUpAgain resends what a base forgets when it restarts.
func (b *Base) setUpAgain() {
	b.orders.nextSettings = 0
	b.orders.chassisSet = b.orders.chassisSet && b.sensors.ros
	b.wakeWriter()
}
