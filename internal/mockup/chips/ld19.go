package chips

import (
	"encoding/binary"
	"math"
	"time"
)

// LD19 is the serial side of an LD06 or LD19 lidar.
type LD19 struct {
	packet []byte
	first  struct {
		at      time.Duration
		degrees float64
	}
}

// Take is given each beam, with its angle clockwise from the front. It returns a packet for every twelfth.
func (l *LD19) Take(at time.Duration, degrees, metres float64) []byte {
	const beams, intensity = 12, 200
	word := func(value float64) { l.packet = binary.LittleEndian.AppendUint16(l.packet, uint16(value)) }
	hundredths := math.Mod(math.Round(100*degrees), 36000)
	if l.packet == nil {
		l.packet, l.first.at, l.first.degrees = []byte{0x54, 0x2C, 0, 0}, at, degrees
		word(hundredths)
	}
	word(math.Round(1000 * metres))
	if l.packet = append(l.packet, intensity); len(l.packet) < 6+3*beams {
		return nil
	}
	speed := math.Mod(degrees-l.first.degrees+360, 360) / (at - l.first.at).Seconds()
	binary.LittleEndian.PutUint16(l.packet[2:], uint16(math.Round(speed)))
	word(hundredths)
	// Its clock is unrelated to the tank's, and wraps.
	word(float64((at.Milliseconds() + 27000) % 30000))

	// The checksum is the remainder of dividing by x⁸ + x⁶ + x³ + x² + 1.
	remainder := 0
	packet := l.packet
	packet, l.packet = append(packet, 0), nil
	for bit := range 8 * len(packet) {
		if remainder = remainder<<1 | int(packet[bit/8]>>(7-bit%8)&1); remainder >= 0x100 {
			remainder ^= 0x14D
		}
	}
	packet[len(packet)-1] = byte(remainder)
	return packet
}
