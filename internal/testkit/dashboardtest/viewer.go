// Package dashboardtest gives tests the other ends of the dashboard: a bare viewer, and a real browser.
package dashboardtest

import (
	"errors"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// timeout is how long a test waits for something that should take milliseconds.
const timeout = 60 * time.Second

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

var announcement = regexp.MustCompile(`The dashboard is at (\S+)`)

// Address returns the page's address from what tankd has said, or "".
func Address(said string) string {
	if match := announcement.FindStringSubmatch(said); match != nil {
		return match[1]
	}
	return ""
}

// Viewer is a socket such as the page opens. It takes frames only while it is being read.
type Viewer struct {
	*websocket.Conn
	tb testing.TB
}

// Dial tries to open a socket to the page at url, until the test ends. The viewer is nil if it is refused.
func Dial(tb testing.TB, url string, header http.Header) (v *Viewer, status int) {
	tb.Helper()
	socketURL := strings.Replace(url, "http", "ws", 1) + "api/socket"
	socket, response, err := new(websocket.Dialer).DialContext(tb.Context(), socketURL, header)
	if err != nil && !errors.Is(err, websocket.ErrBadHandshake) {
		tb.Fatal(err)
	}
	defer response.Body.Close()
	if err != nil {
		return nil, response.StatusCode
	}
	tb.Cleanup(func() { _ = socket.Close() })
	return &Viewer{socket, tb}, response.StatusCode
}

// Watch opens a socket to a page that needs no secret.
func Watch(tb testing.TB, url string) *Viewer {
	tb.Helper()
	v, status := Dial(tb, url, nil)
	if v == nil {
		tb.Fatalf("the page answered %d", status)
	}
	return v
}

// Send sends a command.
func (v *Viewer) Send(payload string) {
	v.tb.Helper()
	check(v.tb, v.WriteMessage(websocket.TextMessage, []byte(payload)))
}

// Await skips messages until one contains the text, and returns it.
func (v *Viewer) Await(text string) string {
	v.tb.Helper()
	check(v.tb, v.SetReadDeadline(time.Now().Add(timeout)))
	for {
		_, message, err := v.ReadMessage()
		if err != nil {
			v.tb.Fatalf("no message came with %q in it: %v", text, err)
		}
		if strings.Contains(string(message), text) {
			return string(message)
		}
	}
}

// Drain reads until the socket closes, and returns why it did.
func (v *Viewer) Drain() error {
	for {
		if _, _, err := v.NextReader(); err != nil {
			return err
		}
	}
}
