package chips

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"time"
)

// LD19 is the serial side of an LD06 or LD19 lidar.
type LD19 struct {
	random *rand.Rand
	packet []byte
	first  struct {
		at      time.Duration
		degrees float64
	}
}

// NewLD19 returns a lidar that is about to begin a packet.
func NewLD19(random *rand.Rand) *LD19 { return &LD19{random: random} }

// echo is what the lidar makes of a surface. Most real echoes have an intensity of 210 to 236. A few beams instead
// catch something weak on the way. The maker's software has a filter for those, but their share is a guess.
func (l *LD19) echo(metres float64) (float64, byte) {
	const strayShare = 0.005
	if l.random.Float64() < strayShare {
		return min(metres, 5) * l.random.Float64(), byte(40 + l.random.IntN(140))
	}
	return metres, byte(210 + l.random.IntN(27))
}

// Take is given each beam, with its angle clockwise from the front. It returns a packet for every twelfth.
func (l *LD19) Take(at time.Duration, degrees, metres float64) []byte {
	const beams = 12
	metres, intensity := l.echo(metres)
	word := func(value float64) { l.packet = binary.LittleEndian.AppendUint16(l.packet, uint16(value)) }
	hundredths := math.Mod(math.Round(100*degrees), 36000)
	if l.packet == nil {
		l.packet, l.first.at, l.first.degrees = []byte{0x54, 0x2C, 0, 0}, at, degrees
		word(hundredths)
	}
	word(math.Round(1000 * metres))
	l.packet = append(l.packet, intensity)
	if len(l.packet) < 6+3*beams {
		return nil
	}
	speed := math.Mod(degrees-l.first.degrees+360, 360) / (at - l.first.at).Seconds()
	binary.LittleEndian.PutUint16(l.packet[2:], uint16(math.Round(speed)))
	word(hundredths)
	// Its clock is unrelated to the tank's, and wraps.
	word(float64((at.Milliseconds() + 27000) % 30000))

	// The checksum is the remainder of dividing by x⁸ + x⁶ + x³ + x² + 1.
	remainder := 0
	l.packet = append(l.packet, 0)
	packet := l.packet
	l.packet = nil
	for bit := range 8 * len(packet) {
		remainder = remainder<<1 | int(packet[bit/8]>>(7-bit%8)&1)
		if remainder >= 0x100 {
			remainder ^= 0x14D
		}
	}
	packet[len(packet)-1] = byte(remainder)
	return packet
}
