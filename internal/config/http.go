package config

import (
	"net"
	"strings"
)

// HTTP says where the dashboard is served.
type HTTP struct {
	// Listen is Off, or once loaded always HOST:PORT.
	Listen string `key:"listen" default:"127.0.0.1:8080" help:"Where the dashboard listens, or off. 0.0.0.0:8080 lets in a phone that has the printed link."`
}

func (h *HTTP) check(c *Config) error {
	text := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(h.Listen), "http://"), "/")
	if isPort(text) {
		text = "127.0.0.1:" + text
	} else if net.ParseIP(text) != nil || text == "localhost" {
		text = net.JoinHostPort(text, "8080")
	}
	host, port, err := net.SplitHostPort(text)
	isAddress := err == nil && isPort(port) && (host == "" || isHost(host))
	if text != Off && !isAddress {
		return c.Errorf("http.listen", "%.60q is not an address and a port: "+
			"write 127.0.0.1:8080 for this computer alone, 0.0.0.0:8080 for the network, or off", h.Listen)
	}
	h.Listen = text
	return nil
}
