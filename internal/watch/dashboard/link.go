package dashboard

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"
	qrcode "github.com/skip2/go-qrcode"
)

// announce says where the page is. A link with the secret goes only to a terminal and to its owner's file: any other
// output may be a log.
func (s *Server) announce() error {
	out := s.options.Console
	if s.gate.token == "" {
		out.Sayf("The dashboard is at %s", s.URL())
		return nil
	}
	hosts := s.gate.networkHosts()
	linkText := s.linkText(hosts)
	s.linkFile = filepath.Join(filepath.Dir(s.gate.secretFile), "link-"+s.port)
	if err := maybe.WriteFile(s.linkFile, []byte(linkText), 0o600); err != nil {
		return fmt.Errorf("keeping the dashboard's link: %w", err)
	}
	if out.IsTerminal() {
		_, _ = out.Write([]byte(linkText))
	} else {
		out.Sayf("The dashboard is at %s and needs a secret, which stays out of logs.", s.urlAt(hosts[0]))
		out.Sayf("To see its link and QR code, as this user or with sudo: cat '%s'", s.linkFile)
	}
	return nil
}

func (s *Server) forgetLink() {
	if s.linkFile != "" {
		_ = os.Remove(s.linkFile) // if it stays, it is as well kept as the secret
	}
}

// linkText puts the secret after the #, which a browser sends to no server, in no request and no referrer.
func (s *Server) linkText(hosts []string) string {
	link := s.urlAt(hosts[0]) + "#secret=" + string(s.gate.token)
	var text strings.Builder
	if code, err := qrcode.New(link, qrcode.Low); err == nil {
		// White on black whatever the terminal's theme, as the blocks stand for the code's light squares.
		for line := range strings.Lines(code.ToSmallString(false)) {
			fmt.Fprintf(&text, "\x1b[97;40m%s\x1b[0m\n", strings.TrimSuffix(line, "\n"))
		}
	}
	fmt.Fprintf(&text, "The dashboard is at %s\nWhoever has this link can drive the tank.", link)
	if len(hosts) > 1 {
		fmt.Fprintf(&text, " This computer also answers to %s.", strings.Join(hosts[1:], ", "))
	}
	return text.String() + "\n"
}

// networkHosts are the ways by which a phone may reach the page, the likeliest first. The name comes last because some
// phones cannot look it up, but it is all there is when a service starts before the Wi-Fi.
func (g gate) networkHosts() (hosts []string) {
	if !g.everywhere() {
		return []string{g.host}
	}
	interfaces, _ := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagRunning == 0 {
			continue
		}
		addresses, _ := i.Addrs()
		for _, address := range addresses {
			a, ok := address.(*net.IPNet)
			reachableByIPv4 := ok && a.IP.To4() != nil && a.IP.IsGlobalUnicast()
			if reachableByIPv4 {
				hosts = append(hosts, a.IP.String())
			}
		}
	}
	return append(hosts, computerName()+".local")
}
