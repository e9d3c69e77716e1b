package dashboard

import (
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/gorilla/websocket"

	"tankd/internal/remote/broker"
	"tankd/internal/secret"
)

// The page may load its own files and nothing else, make no markup of strings, and be framed by nobody, since a frame
// could lay Arm under a decoy.
var headers = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
		"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
		"require-trusted-types-for 'script'",
	"Cross-Origin-Resource-Policy": "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"Referrer-Policy":              "same-origin",
	"Cache-Control":                "no-store",
}

// privateSuffixes are not in the public DNS, so no stranger owns this computer's name with one of them after it.
var privateSuffixes = []string{"", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain"}

// A gate decides who is let in.
type gate struct {
	host string // listened on
	// names are those by which the page may be asked for, besides addresses.
	names []string
	// token is the secret as a link spells it, and secretFile is where it is kept. Both are "" on loopback.
	token      secret.Text
	secretFile string
}

func newGate(listen string) (gate, error) {
	host, _, err := net.SplitHostPort(listen)
	if err != nil {
		return gate{}, fmt.Errorf("the dashboard's address: %w", err)
	}
	g := gate{host: host, names: []string{"localhost"}}
	if broker.IsLoopback(listen) {
		return g, nil
	}
	g.secretFile, err = secret.Path()
	if err != nil {
		return g, err
	}
	text, err := secret.Keep(g.secretFile)
	g.token = secret.Text(url.QueryEscape(string(text)))
	g.names = append(g.names, strings.ToLower(host))
	for _, suffix := range privateSuffixes {
		g.names = append(g.names, computerName()+suffix)
	}
	return g, err
}

func computerName() string {
	name, _ := os.Hostname()
	name, _, _ = strings.Cut(strings.ToLower(name), ".")
	return name
}

func (g gate) everywhere() bool { return g.host == "" || net.ParseIP(g.host).IsUnspecified() }

func (g gate) localHost() string {
	if g.everywhere() {
		return "127.0.0.1"
	}
	return g.host
}

// public guards every request. A stranger's name is refused, because a web site that points its own name at this
// computer (DNS rebinding) would count as the page's origin.
func (g gate) public(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for key, value := range headers {
			w.Header().Set(key, value)
		}
		if !g.answersTo(r.Host) {
			http.Error(w, "tankd does not answer to this name: open the address that it printed", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// answersTo takes a request's Host header.
func (g gate) answersTo(hostAndPort string) bool {
	name := (&url.URL{Host: hostAndPort}).Hostname()
	name = strings.TrimSuffix(strings.ToLower(name), ".")
	ip := net.ParseIP(name)
	addressOnNetwork := ip != nil && g.token != ""
	return ip.IsLoopback() || addressOnNetwork || slices.Contains(g.names, name)
}

// private guards all that shows or moves the tank. Browsers name the origin of every socket and POST, so a request
// that names none either comes from a program or cannot be read by the site that made it.
func (g gate) private(next http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		ownOrigin := strings.EqualFold(origin, "http://"+r.Host) || strings.EqualFold(origin, "https://"+r.Host)
		hasSecret := subtle.ConstantTimeCompare([]byte(tokenIn(r)), []byte(g.token)) == 1
		switch {
		case origin != "" && !ownOrigin:
			http.Error(w, "another web site may not use this tank", http.StatusForbidden)
		case g.token != "" && !hasSecret:
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "this tank needs its secret: open the whole link that tankd printed", http.StatusUnauthorized)
		default:
			next(w, r)
		}
	})
}

// tokenIn looks in headers only. Addresses get logged, and a cookie would go to every port of this computer.
func tokenIn(r *http.Request) string {
	// The list of protocols is the one header that a script can set on a socket.
	for _, protocol := range websocket.Subprotocols(r) {
		if token, ok := strings.CutPrefix(protocol, "secret."); ok {
			return token
		}
	}
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}
