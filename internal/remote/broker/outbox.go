package broker

import (
	"bufio"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

const (
	// maxBehind bytes may wait for one client. Each packet counts as packetOverhead more than its contents.
	maxBehind      = 4 << 20
	packetOverhead = 128
	// writeTimeout is how long a client may take nothing.
	writeTimeout = 2 * time.Second
)

// An outbox holds the packets for one connection, so that no sender waits for a slow reader.
type outbox struct {
	wake chan struct{}

	mu     sync.Mutex
	queue  []queued
	behind int // bytes
}

type queued struct {
	packet packets.ControlPacket
	weight int
}

// put never waits. It reports false if the client is too far behind to be given the packet.
func (o *outbox) put(packet packets.ControlPacket, weight int) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.behind > maxBehind {
		return false
	}
	weight += packetOverhead
	o.queue = append(o.queue, queued{packet, weight})
	o.behind += weight
	select {
	case o.wake <- struct{}{}:
	default:
	}
	return true
}

func (o *outbox) empty() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.queue) == 0
}

func (o *outbox) take() (packets.ControlPacket, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.queue) == 0 {
		return nil, false
	}
	first := o.queue[0]
	o.queue[0] = queued{}
	o.queue = o.queue[1:]
	o.behind -= first.weight
	return first.packet, true
}

// writeTo writes packets until that fails, or until last is closed and none is left.
func (o *outbox) writeTo(conn net.Conn, last <-chan struct{}) error {
	out := bufio.NewWriter(timedWriter{conn})
	for {
		select {
		case <-o.wake:
			if err := o.flush(out); err != nil {
				return err
			}
		case <-last:
			return o.flush(out)
		}
	}
}

func (o *outbox) flush(out *bufio.Writer) error {
	for packet, ok := o.take(); ok; packet, ok = o.take() {
		if err := packet.Write(out); err != nil {
			return err
		}
	}
	return out.Flush()
}

// A timedWriter gives up on a client that has stopped reading, but not on a large message over a slow network.
type timedWriter struct{ conn net.Conn }

func (w timedWriter) Write(data []byte) (written int, err error) {
	const partSize = 32 << 10
	for part := range slices.Chunk(data, partSize) {
		_ = w.conn.SetWriteDeadline(time.Now().Add(writeTimeout)) // if this fails, so does the write
		n, err := w.conn.Write(part)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}
