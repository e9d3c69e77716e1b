package dashboard

import (
	"bufio"
	"strings"
	"testing"

	"github.com/creack/pty"

	"tankd/internal/console"
)

func TestATerminalIsShownTheLinkAndItsCode(t *testing.T) {
	screen, terminal, err := pty.Open()
	must(t, err)
	defer screen.Close()
	defer terminal.Close()
	shown := make(chan string)
	go func() {
		text, _ := bufio.NewReader(screen).ReadString('=') // the first is in the link
		shown <- text
	}()
	t.Setenv("STATE_DIRECTORY", t.TempDir())
	o := newFakeSource().options(t)
	o.Listen, o.Console = "0.0.0.0:0", console.New(terminal)
	start(t, o)
	if text := <-shown; !strings.Contains(text, "█") || !strings.Contains(text, "/#secret=") {
		t.Errorf("it shows %s", text)
	}
}
