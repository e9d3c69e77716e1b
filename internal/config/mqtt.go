package config

import (
	"cmp"
	"net"
	"net/url"
	"strconv"
	"strings"

	"tankd/internal/secret"
)

// The values of mqtt.url that are not addresses.
const (
	Embedded = "embedded"
	Off      = "off"
)

// MQTT says which broker carries telemetry and commands.
type MQTT struct {
	// URL is Embedded, Off, or once loaded always mqtt://HOST:PORT or mqtts://HOST:PORT, with no password in it.
	URL      string      `key:"url" default:"embedded" help:"The broker: embedded, off, mqtt://HOST[:PORT], or mqtts://HOST[:PORT] for TLS."`
	Listen   string      `key:"listen" default:"127.0.0.1:1883" help:"Where the embedded broker listens. Beyond loopback it asks for a password."`
	Username string      `key:"username" unset:"none" help:"The user name at the broker."`
	Password secret.Text `key:"password" unset:"none" env:"TANKD_MQTT_PASSWORD" help:"The password at the broker."`
	CAFile   Path        `key:"ca_file" unset:"the system's authorities" help:"The PEM certificate of the authority that signed the broker's."`
	CertFile Path        `key:"cert_file" unset:"none" help:"This tank's PEM certificate, for a broker that asks for one."`
	KeyFile  Path        `key:"key_file" unset:"none" help:"The PEM private key of that certificate."`
}

func (m *MQTT) check(c *Config) error {
	if _, port, err := net.SplitHostPort(m.Listen); err != nil || !isPort(port) {
		return c.Errorf("mqtt.listen", "%.60q is not an address and a port: "+
			"write 127.0.0.1:1883 for this computer alone, or 0.0.0.0:1883 for the network", m.Listen)
	}
	if m.CertFile != "" && m.KeyFile == "" {
		return c.Errorf("mqtt.cert_file", "a certificate needs its key: set mqtt.key_file too")
	}
	if m.KeyFile != "" && m.CertFile == "" {
		return c.Errorf("mqtt.key_file", "a key needs its certificate: set mqtt.cert_file too")
	}
	if word := strings.ToLower(m.URL); word == Embedded || word == Off {
		m.URL = word
		return nil
	}
	if err := m.standardiseURL(c); err != nil {
		return err
	}
	if strings.HasPrefix(m.URL, "mqtt:") && (m.CAFile != "" || m.CertFile != "") {
		return c.Errorf("mqtt.url",
			"certificates are configured, but this address is not encrypted: start it with mqtts://, or remove them")
	}
	return nil
}

var (
	standardScheme = map[string]string{"mqtt": "mqtt", "tcp": "mqtt", "mqtts": "mqtts", "ssl": "mqtts", "tls": "mqtts"}
	usualPort      = map[string]string{"mqtt": "1883", "mqtts": "8883"}
)

// standardiseURL also moves a user name and password out of the URL, which can then be shown.
func (m *MQTT) standardiseURL(c *Config) error {
	text := m.URL
	// Any other lone word is more likely a mistyped "embedded" than a host.
	looksLikeHost := strings.ContainsAny(text, ".:") || text == "localhost"
	if !strings.Contains(text, "://") && looksLikeHost {
		text = "mqtt://" + text
	}
	u, err := url.Parse(text)
	if err != nil || !isBrokerURL(u) {
		// Neither the text nor the parser's complaint is quoted, as they may hold a password.
		return c.Errorf("mqtt.url",
			"not a broker's address: write embedded, off, mqtt://HOST:1883 or mqtts://HOST:8883")
	}
	if u.User != nil {
		m.Username = strings.ToValidUTF8(u.User.Username(), "\ufffd")
		c.places["mqtt.username"] = c.places["mqtt.url"]
	}
	if password, ok := u.User.Password(); ok {
		m.Password = secret.Text(password)
		c.places["mqtt.password"] = c.places["mqtt.url"]
	}
	scheme := standardScheme[u.Scheme]
	m.URL = scheme + "://" + net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), usualPort[scheme]))
	return nil
}

func isBrokerURL(u *url.URL) bool {
	hasMore := strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != ""
	return standardScheme[u.Scheme] != "" && isHost(u.Hostname()) && isPort(cmp.Or(u.Port(), "0")) && !hasMore
}

func isHost(text string) bool {
	const hostCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_"
	return net.ParseIP(text) != nil || (text != "" && strings.Trim(text, hostCharacters) == "")
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}
