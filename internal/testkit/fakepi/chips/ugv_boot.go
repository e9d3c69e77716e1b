package chips

import "time"

// bootLine is text that a base prints as it boots, at a negative uptime.
type bootLine struct {
	at   time.Duration
	text string
}

// boot returns what a base prints between a reset and its main loop. The times add up the delays in its source.
func (u *UGV) boot() (lines []bootLine) {
	const ms = time.Millisecond
	var elapsed time.Duration
	say := func(text string, thenWait time.Duration) {
		lines = append(lines, bootLine{elapsed, text})
		elapsed += thenWait
	}
	say("ets Jul 29 2019 12:21:46\r\n\r\nrst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)\r\n", 1200*ms)
	if u.General {
		elapsed += 4000 * ms // its IMU tests itself, and measures its offsets
	}
	say("Initialize LittleFS for Flash files ctrl.\r\nPower up the servos.\r\n", 500*ms)
	say("WiFi init.\r\n", 0)
	if u.AbsentWiFi {
		for range 30 {
			say(".", 500*ms)
		}
		say(".\r\nSTA connection timeout.\r\n", 0)
	}
	say("UGV started.\r\n", 0)
	for i := range lines {
		lines[i].at -= elapsed
	}
	return lines
}

func (u *UGV) printBootText() {
	for len(u.bootText) > 0 && u.bootText[0].at <= u.uptime {
		u.sending = append(u.sending, u.bootText[0].text...)
		u.bootText = u.bootText[1:]
	}
}
