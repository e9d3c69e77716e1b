package broker

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// A door stands between the clients and the server, so that a [Tap] can see what they publish.
type door struct {
	listener net.Listener
	server   string // HOST:PORT
	tap      atomic.Pointer[Tap]

	cutOff  context.CancelFunc
	running sync.WaitGroup
}

func openDoor(listener net.Listener, server string) *door {
	d := &door{listener: listener, server: server}
	d.tap.Store(new(Tap))
	ctx, cutOff := context.WithCancel(context.Background())
	d.cutOff = cutOff
	d.running.Go(func() {
		for {
			client, err := listener.Accept()
			switch {
			case err == nil:
				d.running.Go(func() { d.relay(ctx, client) })
			case errors.Is(err, net.ErrClosed):
				return
			default:
				time.Sleep(50 * time.Millisecond) // out of file descriptors, for now
			}
		}
	})
	return d
}

// relay lasts until the server hangs up, which it does to a client that is gone, silent or unwelcome.
func (d *door) relay(ctx context.Context, client net.Conn) {
	defer client.Close()
	defer context.AfterFunc(ctx, func() { _ = client.Close() })()
	server, err := net.Dial("tcp", d.server)
	if err != nil {
		return
	}
	defer server.Close()
	verdict := make(chan bool, 1)
	d.running.Go(func() {
		v := visit{in: bufio.NewReader(client), out: bufio.NewWriter(server), tap: d.tap.Load}
		v.pass(verdict)
		// A full close could discard the last message of a client that sent it and left.
		_ = server.(*net.TCPConn).CloseWrite()
	})
	answers := bufio.NewReader(server)
	const connack, accepted = 0x20, 0
	first, err := answers.Peek(4)
	verdict <- err == nil && first[0] == connack && first[3] == accepted
	_, _ = io.Copy(impatient{client}, answers)
	_ = client.Close()
	_, _ = io.Copy(io.Discard, answers)
}

// An impatient writer gives up on a client that has stopped reading.
type impatient struct{ client net.Conn }

func (w impatient) Write(p []byte) (int, error) {
	_ = w.client.SetWriteDeadline(time.Now().Add(writePatience)) // if this fails, so does the write
	return w.client.Write(p)
}

// close follows the server's shutdown, and gives clients a moment to take its last messages.
func (d *door) close() {
	_ = d.listener.Close()
	deadline := time.AfterFunc(200*time.Millisecond, d.cutOff)
	d.running.Wait()
	deadline.Stop()
	d.cutOff()
}
