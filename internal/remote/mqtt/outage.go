package mqtt

import (
	"crypto/tls"
	"errors"
	"log/slog"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// An outage logs the start and the end of a time without a broker, and not every attempt between them.
type outage struct {
	remedy    string // the last one logged; "" while all is well
	connected time.Time
}

func (o *outage) report(log *slog.Logger, err error) {
	remedy := remedyFor(err)
	// A broker drops the older of two clients that share an id, so two such tanks keep dropping each other.
	droppedAtOnce := o.remedy == "" && time.Since(o.connected) < 4*retryInterval
	if droppedAtOnce {
		remedy = "if this repeats, another tank may have the same id: give each its own"
	}
	if remedy != o.remedy {
		log.Warn("no connection to the MQTT broker, still trying; "+remedy, "cause", err)
	}
	o.remedy = remedy
}

func (o *outage) end(log *slog.Logger) {
	if o.remedy != "" {
		log.Info("connected to the MQTT broker")
	}
	o.remedy = ""
	o.connected = time.Now()
}

func remedyFor(err error) string {
	if errors.Is(err, packets.ErrorRefusedBadUsernameOrPassword) || errors.Is(err, packets.ErrorRefusedNotAuthorised) {
		return "check mqtt.username and mqtt.password"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "check mqtt.ca_file, the host's name in mqtt.url, and this computer's clock"
	}
	return "check mqtt.url and that the broker is running"
}
