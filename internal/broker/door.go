package broker

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync"
	"time"
)

// RetainedSuffix ends the topic to which a retained message on [Options.NeverRetained] is moved.
const RetainedSuffix = "/retained"

// A door stands between the clients and the server, to see the retain flag. The server clears that before any
// subscriber gets the message, as MQTT 3.1.1 demands, and has no hook for it.
type door struct {
	listener      net.Listener
	server        string // HOST:PORT
	neverRetained string

	cutOff  context.CancelFunc
	running sync.WaitGroup
}

func openDoor(listener net.Listener, server, neverRetained string) *door {
	d := &door{listener: listener, server: server, neverRetained: neverRetained}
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
	d.running.Go(func() {
		in, out := bufio.NewReader(client), bufio.NewWriter(server)
		for err := error(nil); err == nil; {
			err = errors.Join(passPacket(out, in, d.neverRetained), out.Flush())
		}
		// A full close could discard the last command of a client that sent it and left.
		_ = server.(*net.TCPConn).CloseWrite()
	})
	_, _ = io.Copy(impatient{client}, server)
	_ = client.Close()
	_, _ = io.Copy(io.Discard, server)
}

// passPacket copies one packet: a byte for its kind and flags, its length as a varint, and a body, which for a
// publication starts with the topic.
func passPacket(out *bufio.Writer, in *bufio.Reader, neverRetained string) error {
	const publish, retain, kindAndRetain, tooLong = 0x30, 0x01, 0xf1, 1 << 28
	kind, err := in.ReadByte()
	if err != nil {
		return err
	}
	length, err := binary.ReadUvarint(in)
	if err != nil || length >= tooLong {
		return errors.Join(err, errors.ErrUnsupported)
	}
	var moved []byte
	if kind&kindAndRetain == publish|retain && neverRetained != "" {
		topic := topicField(neverRetained)
		if start, _ := in.Peek(min(len(topic), int(length))); bytes.Equal(start, topic) {
			_, _ = in.Discard(len(topic))
			kind, length, moved = kind&^retain, length-uint64(len(topic)), topicField(neverRetained+RetainedSuffix)
		}
	}
	// The writer keeps its first error.
	_, _ = out.Write(append(binary.AppendUvarint(append(out.AvailableBuffer(), kind), length+uint64(len(moved))), moved...))
	_, err = io.CopyN(out, in, int64(length))
	return err
}

func topicField(topic string) []byte {
	return append(binary.BigEndian.AppendUint16(nil, uint16(len(topic))), topic...)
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
