package daemon

import (
	"tankd/internal/remote/command"
	"tankd/internal/remote/mqtt"
)

// Commands lets a test give commands without a network.
func (d *Daemon) Commands() *command.Dispatcher { return d.dispatcher }

// Broker is the MQTT broker in use.
func (d *Daemon) Broker() mqtt.Endpoint { return d.monitor.Broker() }
