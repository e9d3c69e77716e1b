package dashboard

import (
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tankd/internal/console"
	"tankd/internal/testkit/dashboardtest"
)

type answer struct {
	status int
	header http.Header
	body   string
}

// request goes to url, whatever Host the header gives.
func request(tb testing.TB, method, url string, header http.Header) answer {
	tb.Helper()
	r, err := http.NewRequestWithContext(tb.Context(), method, url, nil)
	must(tb, err)
	maps.Copy(r.Header, header)
	r.Host, r.Close = header.Get("Host"), true
	response, err := new(http.Transport).RoundTrip(r)
	must(tb, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(tb, err)
	return answer{response.StatusCode, response.Header, string(body)}
}

// wantEverywhere checks how each route that shows or moves the tank answers a header.
func wantEverywhere(t *testing.T, url string, header http.Header, want int) {
	t.Helper()
	v, socket := dashboardtest.Dial(t, url, header)
	if v != nil {
		socket = http.StatusOK
	}
	about := request(t, http.MethodGet, url+"api/about", header)
	stop := request(t, http.MethodPost, url+"api/stop", header)
	if socket != want || about.status != want || stop.status != want {
		t.Errorf("%v: the socket got %d, about %d and stop %d, want %d",
			header, socket, about.status, stop.status, want)
	}
}

// startOnNetwork listens beyond loopback, and returns the secret and what was said.
func startOnNetwork(t *testing.T, o Options) (s *Server, secret, said string) {
	t.Helper()
	dir, log := t.TempDir(), new(strings.Builder)
	t.Setenv("STATE_DIRECTORY", dir)
	o.Listen, o.Console = "0.0.0.0:0", console.New(log)
	s = start(t, o)
	kept, err := os.ReadFile(filepath.Join(dir, "secret"))
	must(t, err)
	return s, strings.TrimSpace(string(kept)), log.String()
}

func TestOnLoopbackOnlyThePageItselfAndProgramsGetIn(t *testing.T) {
	s := start(t, newFakeSource().options(t))
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"127.0.0.1:80", "", http.StatusOK},
		{"127.0.0.1:80", "http://127.0.0.1:80", http.StatusOK},
		{"LocalHost:9000", "http://localhost:9000", http.StatusOK}, // through an SSH tunnel
		{"[::1]:80", "http://[::1]:80", http.StatusOK},
		{"127.0.0.1:80", "http://site.example", http.StatusForbidden},
		{"127.0.0.1:80", "http://127.0.0.1:3000", http.StatusForbidden},
		{"127.0.0.1:80", "null", http.StatusForbidden},
		{"site.example:80", "http://site.example:80", http.StatusForbidden},
		{"localhost.site.example", "", http.StatusForbidden},
		{"0.0.0.0:80", "", http.StatusForbidden},
		{"192.0.2.7:80", "", http.StatusForbidden}, // through a proxy, which would need no secret
	} {
		wantEverywhere(t, s.URL(), http.Header{"Host": {c.host}, "Origin": {c.origin}}, c.want)
	}
	strangersName := http.Header{"Host": {"site.example"}}
	if got := request(t, http.MethodGet, s.URL(), strangersName); got.status != http.StatusForbidden {
		t.Errorf("the page itself was served under a stranger's name: %d", got.status)
	}
	if got := request(t, http.MethodGet, s.URL()+"api/stop", nil); got.status == http.StatusOK {
		t.Error("a link or an image can stop the tank")
	}
}

func TestBeyondLoopbackEverythingNeedsTheSecret(t *testing.T) {
	s, secret, _ := startOnNetwork(t, newFakeSource().options(t))
	bearer := []string{"Bearer " + secret}
	for want, headers := range map[int][]http.Header{
		http.StatusOK: {
			{"Authorization": bearer, "Host": {"192.0.2.7:8080"}, "Origin": {"http://192.0.2.7:8080"}},
			{"Authorization": bearer, "Host": {computerName() + ".local"}},
			{"Sec-Websocket-Protocol": {"tankd, secret." + secret}},
		},
		http.StatusUnauthorized: {
			nil,
			{"Authorization": {"Bearer "}},
			{"Authorization": {"Bearer " + secret[1:]}},
			{"Authorization": {"Bearer [hidden]"}},
			{"Sec-Websocket-Protocol": {"tankd, secret."}},
			{"Cookie": {"secret=" + secret}},
		},
		http.StatusForbidden: {
			{"Authorization": bearer, "Origin": {"http://site.example"}},
			{"Authorization": bearer, "Host": {computerName() + ".site.example"}},
		},
	} {
		for _, header := range headers {
			wantEverywhere(t, s.URL(), header, want)
		}
	}
}

func TestTheLinkStaysOutOfTheLog(t *testing.T) {
	s, secret, said := startOnNetwork(t, newFakeSource().options(t))
	if strings.Contains(said, secret) || !strings.Contains(said, filepath.Base(s.linkFile)) {
		t.Errorf("it said %s", said)
	}
	link, err := os.ReadFile(s.linkFile)
	must(t, err)
	if !strings.Contains(string(link), ":"+s.port+"/#secret="+secret+"\n") || !strings.Contains(string(link), "█") {
		t.Errorf("the file holds %s", link)
	}
	if info, _ := os.Stat(s.linkFile); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is %v", info.Mode())
	}
	s.Close()
	if _, err := os.Stat(s.linkFile); err == nil {
		t.Error("it outlived the server")
	}
}

func TestThePageCannotBeFramedOrLoadAnythingElse(t *testing.T) {
	page := request(t, http.MethodGet, start(t, newFakeSource().options(t)).URL(), nil)
	policy := page.header.Get("Content-Security-Policy")
	loadsNothingElse := strings.Contains(policy, "default-src 'none'") && !strings.Contains(policy, "unsafe")
	cannotBeFramed := strings.Contains(policy, "frame-ancestors 'none'")
	if !strings.Contains(page.body, "<title>tankd") || !loadsNothingElse || !cannotBeFramed {
		t.Errorf("%d with %s", page.status, policy)
	}
}
