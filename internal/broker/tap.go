package broker

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"tankd/internal/mqtt"
)

// A Tap is handed one topic's messages as they come in, which differs from subscribing in two ways that matter for
// commands. It sees the retain flag, which MQTT 3.1.1 hides from subscribers. And it misses nothing in a flood: the
// sender waits for it, whereas a subscriber that falls behind is disconnected.
//
// The messages still go to subscribers, but are never retained.
type Tap struct {
	Topic string
	// Take is called from each client's own goroutine. A payload is cut short at [mqtt.MaxIncoming] bytes.
	Take func(payload []byte, retained bool)
}

var errNotMQTT = errors.New("the client does not speak MQTT")

// A visit is what one client sends.
type visit struct {
	in  *bufio.Reader
	out *bufio.Writer // keeps its first error
	tap func() *Tap
}

// pass copies packets until the client leaves. The tap gets nothing from a client whom the server's verdict refuses.
func (v visit) pass(verdict <-chan bool) {
	var greeting bytes.Buffer
	if _, err := v.passPacket(&greeting); err != nil || !<-verdict {
		return
	}
	for {
		kind, err := v.passPacket(nil)
		if err != nil {
			break
		}
		if kind == packets.Disconnect {
			return
		}
	}
	// The server publishes the will of a client that vanishes, and that comes in by no door.
	var connect packets.ConnectPacket
	if tap := v.tap(); connect.Unpack(&greeting) == nil && connect.WillFlag && tap.Take != nil && connect.WillTopic == tap.Topic {
		tap.Take(connect.WillMessage, connect.WillRetain)
	}
}

// passPacket copies one packet: a byte for its kind and flags, its length as a varint, and a body. The first packet's
// body is also put in greeting, and is never tapped.
func (v visit) passPacket(greeting *bytes.Buffer) (kind byte, err error) {
	const retain, qos, tooLong = 0x01, 0x06, 1 << 28
	flags, err := v.in.ReadByte()
	if err != nil {
		return 0, err
	}
	length, err := binary.ReadUvarint(v.in)
	if err != nil || length >= tooLong {
		return 0, errNotMQTT
	}
	kind, kept := flags>>4, min(int64(length), mqtt.MaxIncoming)
	switch tap := v.tap(); {
	case greeting != nil:
		_, err = io.CopyN(greeting, v.in, kept)
		v.send(flags, length, greeting.Bytes())
	case kind == packets.Publish && v.isFor(tap, kept):
		start := make([]byte, kept)
		if _, err = io.ReadFull(v.in, start); err != nil {
			return kind, err
		}
		payloadAt := 2 + len(tap.Topic)
		if flags&qos != 0 {
			payloadAt += 2 // for its number
		}
		tap.Take(start[min(payloadAt, len(start)):], flags&retain != 0)
		v.send(flags&^retain, length, start)
	default:
		kept = 0
		v.send(flags, length, nil)
	}
	if err == nil {
		_, err = io.CopyN(v.out, v.in, int64(length)-kept)
	}
	return kind, errors.Join(err, v.out.Flush())
}

// isFor looks at the start of a publication, which is its topic after two bytes of length.
func (v visit) isFor(tap *Tap, length int64) bool {
	topic := append(binary.BigEndian.AppendUint16(nil, uint16(len(tap.Topic))), tap.Topic...)
	start, _ := v.in.Peek(min(len(topic), int(length)))
	return tap.Take != nil && bytes.Equal(start, topic)
}

func (v visit) send(flags byte, length uint64, start []byte) {
	_, _ = v.out.Write(binary.AppendUvarint(append(v.out.AvailableBuffer(), flags), length))
	_, _ = v.out.Write(start)
}
