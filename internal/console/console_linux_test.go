package console_test

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/creack/pty"

	"tankd/internal/console"
)

func TestOnATerminalTheStatusStaysBelowTheMessages(t *testing.T) {
	screen, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	if err := pty.Setsize(screen, &pty.Winsize{Rows: 5, Cols: 9}); err != nil {
		t.Fatal(err)
	}
	c := console.New(terminal)
	c.Status("tick 1 and more than fits")
	c.Sayf("hello\x1b[2J")
	c.Status("")
	terminal.Close()
	shown, _ := io.ReadAll(screen) // a closed terminal ends with an error
	if want := "\rtick 1 a\x1b[K" + "\r\x1b[Khello [2J\r\ntick 1 a" + "\r\x1b[K"; string(shown) != want {
		t.Errorf("got %q", shown)
	}
}

func TestInAFileTheStatusIsALineNowAndThen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var file strings.Builder
		c := console.New(&file)
		for range 50 {
			c.Status("on")
			time.Sleep(100 * time.Millisecond)
		}
		c.Logger().Warn("moved", "port", 1)
		if want := "on\non\non\nlevel=WARN msg=moved port=1\n"; file.String() != want {
			t.Errorf("got %q", &file)
		}
	})
}
