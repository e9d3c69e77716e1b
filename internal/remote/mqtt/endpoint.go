package mqtt

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"

	"tankd/internal/secret"
)

// Endpoint is a broker and the way to be let in by it.
type Endpoint struct {
	URL      string // mqtt://HOST:PORT, or mqtts://HOST:PORT for TLS
	Username string
	Password secret.Text
	// PEM files, all optional: the authority to trust in place of the system's, and this client's certificate and key.
	CAFile, CertFile, KeyFile string
}

type dialer func(context.Context) (net.Conn, error)

// dialer stands in for paho's own, which cannot be cancelled and obeys proxy settings meant for the web.
func (e Endpoint) dialer() (dialer, error) {
	u, err := url.Parse(e.URL)
	if err != nil || !isBrokerURL(u) {
		return nil, errors.New("mqtt.url: write the broker's address as mqtt://HOST:PORT or mqtts://HOST:PORT")
	}
	if e.Password != "" && e.Username == "" {
		return nil, errors.New("mqtt.password: MQTT sends a password only with a user name: set mqtt.username too")
	}
	plain := &net.Dialer{Timeout: brokerTimeout}
	dial := plain.DialContext
	if u.Scheme == "mqtts" {
		config, err := e.tlsConfig()
		if err != nil {
			return nil, err
		}
		dial = (&tls.Dialer{NetDialer: plain, Config: config}).DialContext
	}
	return func(ctx context.Context) (net.Conn, error) { return dial(ctx, "tcp", u.Host) }, nil
}

func isBrokerURL(u *url.URL) bool {
	knownScheme := u.Scheme == "mqtt" || u.Scheme == "mqtts"
	return knownScheme && u.Port() != "" && u.User == nil
}

func (e Endpoint) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if e.CAFile != "" {
		const remedy = "name the PEM certificate of the authority that signed the broker's"
		pem, err := os.ReadFile(e.CAFile)
		if err != nil {
			return nil, fmt.Errorf("mqtt.ca_file: %w: %s", err, remedy)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("mqtt.ca_file: %s holds no certificate: %s", e.CAFile, remedy)
		}
	}
	if e.CertFile != "" {
		pair, err := tls.LoadX509KeyPair(e.CertFile, e.KeyFile)
		if err != nil {
			const remedy = "name a PEM certificate and its unencrypted key"
			return nil, fmt.Errorf("mqtt.cert_file, mqtt.key_file: %w: %s", err, remedy)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
