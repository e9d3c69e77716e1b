package broker

import (
	"log/slog"
	"sync"
	"time"
)

// A warning says what the broker turned away, and the remedy.
type warning string

const (
	warnVersion5 warning = "the embedded broker refused an MQTT 5 client: set the client to MQTT 3.1.1, " +
		"or run Mosquitto and name it in mqtt.url"
	warnPassword warning = "the embedded broker refused a client's user name or password: " +
		"use those of the mosquitto_sub command that tankd printed"
	warnNotMQTT warning = "the embedded broker hung up on a client that does not speak MQTT 3.1.1: " +
		"check that the client uses neither TLS nor WebSockets"
	warnOversized warning = "the embedded broker hung up on a client that sent more than 1 MiB at once: " +
		"send smaller messages"
	warnCrowded warning = "the embedded broker has too many connections, and closed the quietest: " +
		"look for a program that opens connections and leaves them"
	warnAccept warning = "the embedded broker cannot accept a connection, and is still trying: " +
		"check the limit on open files"
	warnBehind warning = "the embedded broker dropped messages for a client that is too far behind: " +
		"subscribe to less, or read faster"
	warnStoreFull warning = "the embedded broker has no room to retain a message, and only passed it on: " +
		"clear retained messages that you no longer need, or use Mosquitto"
	warnFilter warning = "the embedded broker refused a subscription: " +
		"a client may have 1,024 valid filters of up to 1,024 bytes"
)

// warnings logs each warning once a minute at most, because refused clients try again.
type warnings struct {
	log *slog.Logger

	mu       sync.Mutex
	loggedAt map[warning]time.Time
}

func newWarnings(log *slog.Logger) *warnings {
	return &warnings{log: log, loggedAt: map[warning]time.Time{}}
}

func (w *warnings) warn(what warning, attributes ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Since(w.loggedAt[what]) >= time.Minute {
		w.loggedAt[what] = time.Now()
		w.log.Warn(string(what), attributes...)
	}
}
