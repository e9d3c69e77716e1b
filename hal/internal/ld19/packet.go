package ld19

import (
	"bytes"
	"encoding/binary"
)

const (
	packetSize, packetBeams = 47, 12
	fullTurn                = 36000 // hundredths of a degree
	clockWraps              = 30000 // milliseconds
	beamsPerSecond          = 4500
)

var header = []byte{0x54, 0x2C}

// packet is twelve beams, evenly spaced from start to end, clockwise.
type packet struct {
	speed        int // degrees a second
	start, end   int // hundredths of a degree
	milliseconds int
	millimetres  [packetBeams]int
	intensities  [packetBeams]byte
}

func (p *packet) span() int { return (p.end - p.start + fullTurn) % fullTurn }

// frame is a [bufio.SplitFunc] that skips whatever is not a packet.
func frame(data []byte, _ bool) (advance int, token []byte, err error) {
	// A header can occur inside a packet, so a false one costs only its first byte.
	for at := 0; ; at++ {
		found := bytes.Index(data[at:], header)
		if found < 0 {
			return max(at, len(data)-1), nil, nil
		}
		at += found
		if len(data)-at < packetSize {
			return at, nil, nil
		}
		if candidate := data[at : at+packetSize]; valid(candidate) {
			return at + packetSize, candidate, nil
		}
	}
}

// valid also checks the angles, since one false packet in 256 passes the checksum.
func valid(data []byte) bool {
	p := parse(data)
	const widest = 1800 // half as much again as at its top speed, of 13 turns a second
	return checksum(data[:packetSize-1]) == data[packetSize-1] &&
		p.start < fullTurn && p.end < fullTurn && p.span() <= widest
}

func parse(data []byte) packet {
	word := func(at int) int { return int(binary.LittleEndian.Uint16(data[at:])) }
	p := packet{speed: word(2), start: word(4), end: word(42), milliseconds: word(44)}
	for i := range p.millimetres {
		p.millimetres[i], p.intensities[i] = word(6+3*i), data[8+3*i]
	}
	return p
}

// checksum is a CRC-8 with the polynomial 0x4D.
func checksum(data []byte) (crc byte) {
	for _, b := range data {
		crc ^= b
		for range 8 {
			crc = crc<<1 ^ crc>>7*0x4D
		}
	}
	return crc
}
