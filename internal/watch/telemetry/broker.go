package telemetry

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/url"
	"regexp"
	"strings"

	"tankd/internal/config"
	"tankd/internal/remote/broker"
	"tankd/internal/remote/mqtt"
	"tankd/internal/secret"
)

// A chosenBroker is the one that the configuration asks for.
type chosenBroker struct {
	mqtt.Endpoint
	embedded   *broker.Broker // nil for an outside broker
	secretFile string         // holds the password, if tankd generated it
}

func chooseBroker(c config.Config, log *slog.Logger) (*chosenBroker, error) {
	m := c.MQTT
	if m.URL != config.Embedded {
		return &chosenBroker{Endpoint: mqtt.Endpoint{
			URL: m.URL, Username: m.Username, Password: m.Password,
			CAFile: string(m.CAFile), CertFile: string(m.CertFile), KeyFile: string(m.KeyFile),
		}}, nil
	}
	b := &chosenBroker{Endpoint: mqtt.Endpoint{Password: m.Password}}
	var err error
	if b.Password == "" && !broker.IsLoopback(m.Listen) {
		b.secretFile, err = secret.Path()
		if err != nil {
			return nil, err
		}
		b.Password, err = secret.Keep(b.secretFile)
		if err != nil {
			return nil, err
		}
	}
	if b.Password != "" {
		b.Username = cmp.Or(m.Username, "tankd")
	}
	options := broker.Options{Listen: m.Listen, Username: b.Username, Password: b.Password, Log: log}
	b.embedded, err = broker.Start(options)
	if err != nil {
		return nil, fmt.Errorf("the embedded MQTT broker cannot start on %s: %w; "+
			"change mqtt.listen, or use --mqtt off", m.Listen, err)
	}
	if b.embedded.Moved() {
		log.Warn("the MQTT port is taken, so the embedded broker took a free one",
			"wanted", m.Listen, "using", b.embedded.Address())
	}
	b.URL = "mqtt://" + b.embedded.Address()
	return b, nil
}

func (b *chosenBroker) close() {
	if b.embedded != nil {
		b.embedded.Close()
	}
}

func (b *chosenBroker) subscribeCommand(filter string) string {
	u, _ := url.Parse(b.URL) // the link has accepted it
	words := []string{"mosquitto_sub"}
	options := []struct{ flag, value string }{
		{"-h", u.Hostname()}, {"-p", u.Port()},
		{"--cafile", b.CAFile}, {"--cert", b.CertFile}, {"--key", b.KeyFile}, {"-u", b.Username},
	}
	for _, option := range options {
		if option.value != "" {
			words = append(words, option.flag, shellWord(option.value))
		}
	}
	if b.secretFile != "" {
		words = append(words, "-P", `"$(cat `+shellWord(b.secretFile)+`)"`)
	} else if b.Password != "" {
		words = append(words, "-P", `"$TANKD_MQTT_PASSWORD"`)
	}
	if u.Scheme == "mqtts" && b.CAFile == "" {
		words = append(words, "--tls-use-os-certs")
	}
	return strings.Join(append(words, "-v", "-t", shellWord(filter)), " ")
}

var plainWord = regexp.MustCompile(`^[\w./:@-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
