package mqtt

import (
	"bufio"
	"encoding/binary"
	"errors"
	"net"
)

// MaxIncoming is the most that is kept of an incoming message, topic included. It exceeds the longest topic.
const MaxIncoming = 128 << 10

// A clipped connection cuts the tail off every packet longer than MaxIncoming. Left to itself paho either holds up to
// 256 MB or disconnects, and then one huge retained message would keep out every stop command for good.
type clipped struct {
	net.Conn
	in     *bufio.Reader
	header []byte // of the current packet, not yet passed on
	keep   int    // bytes of its body still to pass on
	skip   int    // bytes to discard after those
}

func clip(conn net.Conn) net.Conn { return &clipped{Conn: conn, in: bufio.NewReader(conn)} }

func (c *clipped) Read(p []byte) (int, error) {
	if len(c.header) == 0 && c.keep == 0 {
		if err := c.nextPacket(); err != nil {
			return 0, err
		}
	}
	if len(c.header) > 0 {
		n := copy(p, c.header)
		c.header = c.header[n:]
		return n, nil
	}
	n, err := c.in.Read(p[:min(len(p), c.keep)])
	c.keep -= n
	return n, err
}

// nextPacket reads a fixed header: a byte for the type, then the body's length as a varint of up to 28 bits.
func (c *clipped) nextPacket() error {
	if _, err := c.in.Discard(c.skip); err != nil {
		return err
	}
	kind, err := c.in.ReadByte()
	if err != nil {
		return err
	}
	length, err := binary.ReadUvarint(c.in)
	if err != nil {
		return err
	}
	if length >= 1<<28 {
		return errors.New("the peer does not speak MQTT")
	}
	c.keep = min(int(length), MaxIncoming)
	c.skip = int(length) - c.keep
	c.header = binary.AppendUvarint([]byte{kind}, uint64(c.keep))
	return nil
}
