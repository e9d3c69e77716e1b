package chips

import (
	"strings"
	"testing"
	"time"
)

func read(c I2C, register byte) byte {
	var r [1]byte
	c.Transfer([]byte{register}, r[:])
	return r[0]
}

func TestPCA9685IsStrict(t *testing.T) {
	c := NewPCA9685()
	half := []byte{0x06, 0, 0, 0, 0x08}
	for _, step := range []struct {
		why   string
		write []byte
		duty  float64
	}{
		{"awake, but fully off", []byte{0, 0}, 0},
		{"no auto-increment, so every byte lands in one register", half, 0},
		{"auto-increment", []byte{0, 0x20}, 0},
		{"half on", half, 0.5},
		{"the prescaler is deaf while awake", []byte{0xFE, 121}, 0.5},
		{"asleep", []byte{0, 0x30}, 0},
		{"awake", []byte{0, 0x20}, 0.5},
		{"fully on", []byte{0x07, 0x10}, 1},
		{"fully off wins", []byte{0xFD, 0x10}, 0},
	} {
		c.Transfer(step.write, nil)
		if c.Duty(0) != step.duty || read(c, 0xFE) != 0x1E || read(c, 0xFD) != 0 {
			t.Errorf("%s: duty %v, prescale %d", step.why, c.Duty(0), read(c, 0xFE))
		}
	}
}

func TestAnMPUComesOutOfResetAsleepOrTooSensitive(t *testing.T) {
	for identity, want := range map[byte]byte{0x68: 0, 0x70: 131} {
		c := NewMPU6050(identity)
		c.Transfer([]byte{0x6B, 1}, nil)
		c.Transfer([]byte{0x1B, 0x10}, nil)
		c.Transfer([]byte{0x6B, 0x80}, nil)
		for range 20 {
			c.Feel(Motion{Gyro: [3]float64{0, 0, 1}}, 5*time.Millisecond)
		}
		if got := read(c, 0x48); got != want || read(c, 0x75) != identity {
			t.Errorf("%#x: a degree a second reads %d", identity, got)
		}
	}
}

func TestINA219PutsTwelveVoltsWhereTheDataSheetDoes(t *testing.T) {
	c := NewINA219()
	c.Feel(12, 0)
	var r [2]byte
	c.Transfer([]byte{2}, r[:])
	if r != [2]byte{0x5D, 0xC2} {
		t.Errorf("%#x", r)
	}
}

func TestPWMChannelRefusesEveryInvalidState(t *testing.T) {
	var c PWMChannel
	for _, write := range []string{
		"refuse duty_cycle 0", "refuse enable 1", "take period 1000", "refuse duty_cycle 1001", "take duty_cycle 600",
		"refuse period 500", "refuse duty_cycle 0.5", "take enable 1",
	} {
		if words := strings.Fields(write); (c.Write(words[1], words[2]) == nil) != (words[0] == "take") {
			t.Errorf("did not %s", write)
		}
	}
	if c.Duty() != 0.6 {
		t.Errorf("duty %v", c.Duty())
	}
}
