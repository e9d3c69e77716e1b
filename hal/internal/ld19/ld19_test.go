package ld19

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"tankd/hal"
	"tankd/internal/testkit/need"
)

// The worked example of LDROBOT's manual.
var example, _ = hex.DecodeString(strings.ReplaceAll(
	"54 2C 68 08 AB 7E E0 00 E4 DC 00 E2 D9 00 E5 D5 00 E3 D3 00 E4 D0 00 E9 CD 00 E4 "+
		"CA 00 E2 C7 00 E9 C5 00 E5 C2 00 E5 C0 00 E5 BE 82 3A 1A 50", " ", ""))

func decode(r io.Reader) (packets []packet) {
	scanner := bufio.NewScanner(r)
	scanner.Split(frame)
	for scanner.Scan() {
		packets = append(packets, parse(scanner.Bytes()))
	}
	return packets
}

func capture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(need.Data(t, "hardware/captures/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestDecodesTheManualsExampleAmongNoise(t *testing.T) {
	want := packet{
		2152, 32427, 33470, 6714,
		[packetBeams]int{224, 220, 217, 213, 211, 208, 205, 202, 199, 197, 194, 192},
		[packetBeams]byte{228, 226, 229, 227, 228, 233, 228, 226, 233, 229, 229, 229},
	}
	noisy := slices.Concat(example[9:], example[:20], example, []byte{0x54}, example, example[:46])
	got := decode(bytes.NewReader(noisy))
	if !slices.Equal(got, []packet{want, want}) || checksum([]byte("123456789")) != 0xC3 {
		t.Errorf("%+v", got)
	}
}

// Andrew Ealovega's captures of an LD06.
func TestDecodesRealCaptures(t *testing.T) {
	type figures struct {
		packets, skipped, least, most, sum, wraps, crossings int
		first, last                                          [4]int // speed, start, end and time
		firstEnds                                            [2]int
	}
	for name, want := range map[string]figures{
		"ld06-clean.bin": {
			863, 49, 17, 5665, 22559525, 23, 21,
			[4]int{3595, 31106, 31972, 17179}, [4]int{3604, 22543, 23395, 19454}, [2]int{5088, 4433},
		},
		"ld06-spliced.bin": {
			3548, 150, 38, 5790, 93438375, 95, 86,
			[4]int{3601, 1064, 1931, 20797}, [4]int{3589, 143, 1015, 1094}, [2]int{3732, 3592},
		},
		"ld06-mangled.bin": {skipped: 975, least: math.MaxInt},
	} {
		data := capture(t, name)
		packets := decode(iotest.OneByteReader(bytes.NewReader(data)))
		got := figures{packets: len(packets), skipped: len(data) - packetSize*len(packets), least: math.MaxInt}
		for i, p := range packets {
			got.last = [4]int{p.speed, p.start, p.end, p.milliseconds}
			if i == 0 {
				got.first, got.firstEnds = got.last, [2]int{p.millimetres[0], p.millimetres[packetBeams-1]}
			} else if p.start < packets[i-1].start {
				got.wraps++
			}
			if p.end < p.start {
				got.crossings++
			}
			for _, mm := range p.millimetres {
				got.least, got.most, got.sum = min(got.least, mm), max(got.most, mm), got.sum+mm
			}
		}
		if got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
}

// gather plays packets at their own pace, through an adapter that passes them on every 16 ms.
func gather(packets []packet) (scans []hal.Scan) {
	const holds = 16 * time.Millisecond
	var assembler scanAssembler
	for i := range packets {
		arrived := (time.Duration(i) * 2639 * time.Microsecond).Truncate(holds) + holds
		if scan, whole := assembler.add(&packets[i], arrived); whole {
			scans = append(scans, scan)
		}
	}
	return scans
}

func TestRealCapturesGiveWholeEvenTurns(t *testing.T) {
	// The second loses the turns in which it was spliced, and its clock wraps.
	for name, want := range map[string]int{"ld06-clean.bin": 22, "ld06-spliced.bin": 91} {
		scans := gather(decode(bytes.NewReader(capture(t, name))))
		if len(scans) != want {
			t.Errorf("%s: %d scans", name, len(scans))
		}
		for i, scan := range scans {
			lasts := scan.At - scan.Beams[0].At
			whole := len(scan.Beams) >= 440 && len(scan.Beams) <= 465
			if !whole || lasts < 85*time.Millisecond || lasts > 105*time.Millisecond {
				t.Errorf("%s: scan %d has %d beams in %v", name, i, len(scan.Beams), lasts)
			}
		}
	}
}

// The captures hold no beam without an echo, so each one in a scan was taken for a stray.
func TestRealCapturesLoseFewEchoesAsStrays(t *testing.T) {
	var beams, strays float64
	for _, scan := range gather(decode(bytes.NewReader(capture(t, "ld06-spliced.bin")))) {
		for _, beam := range scan.Beams {
			beams++
			if beam.Range == 0 {
				strays++
			}
		}
	}
	t.Logf("%v of %v", strays, beams)
	if strays == 0 || strays > beams/50 {
		t.Error("want some, and under 2%")
	}
}

func TestOnlyWeakEchoesWithFewNeighboursAreStrays(t *testing.T) {
	for name, test := range map[string]struct {
		beams     int
		metres    hal.Metres
		intensity byte
		stray     bool
	}{
		"dust":            {1, 0.4, 90, true},
		"two weak beams":  {2, 0.4, 190, true},
		"a chair's leg":   {1, 0.4, 210, false},
		"a dark shoe":     {3, 0.4, 60, false},
		"a patch of sun":  {15, 0.4, 10, true},
		"a black curtain": {16, 0.4, 10, false},
		"a far post":      {1, 6, 90, false},
	} {
		wall := slices.Repeat([]hal.Beam{{Range: 2}}, 5)
		strong := bytes.Repeat([]byte{230}, len(wall))
		beams := slices.Concat(wall, slices.Repeat([]hal.Beam{{Range: test.metres}}, test.beams), wall)
		want := slices.Clone(beams)
		if test.stray {
			clear(want[len(wall):][:test.beams])
		}
		dropStrays(beams, slices.Concat(strong, bytes.Repeat([]byte{test.intensity}, test.beams), strong))
		if !slices.Equal(beams, want) {
			t.Errorf("%s: %v", name, beams)
		}
	}
}

func FuzzOnlySoundScansComeOfAnyBytes(f *testing.F) {
	f.Add(example)
	var turn []byte
	for i := range 100 {
		p, start := slices.Clone(example), i*1100%fullTurn
		end := (start + 800) % fullTurn
		p[4], p[5], p[42], p[43], p[44] = byte(start), byte(start>>8), byte(end), byte(end>>8), byte(2*i)
		turn = append(turn, p...)
	}
	f.Add(turn)
	f.Fuzz(func(t *testing.T, data []byte) {
		// Mending the checksums lets the fuzzer reach what lies behind them.
		data = slices.Clone(data)
		for p := range slices.Chunk(data, packetSize) {
			p[len(p)-1] = checksum(p[:len(p)-1])
		}
		packets := decode(bytes.NewReader(data))
		if !slices.Equal(packets, decode(iotest.OneByteReader(bytes.NewReader(data)))) {
			t.Error("the size of the reads matters")
		}
		for _, scan := range gather(packets) {
			for i, b := range scan.Beams {
				outOfRange := b.Angle <= 0 || b.Angle > 2*math.Pi || b.Range < 0
				outOfOrder := b.At > scan.At || (i > 0 && b.At < scan.Beams[i-1].At)
				if outOfRange || outOfOrder || i >= mostBeams {
					t.Fatalf("beam %d is %+v in a scan at %v", i, b, scan.At)
				}
			}
		}
	})
}
