package broker

import (
	"strings"
	"testing"

	paho "github.com/eclipse/paho.mqtt.golang"
	"go.uber.org/goleak"

	"tankd/internal/remote/mqtt"
	"tankd/internal/testkit/mqtttest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const anyPort = "127.0.0.1:0"

func start(t *testing.T, o Options) *Broker {
	t.Helper()
	b, err := Start(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b
}

func connect(t *testing.T, b *Broker) *mqtttest.Client {
	t.Helper()
	return mqtttest.Connect(t, mqtt.Endpoint{URL: "mqtt://" + b.Address()})
}

func TestTakesAFreePortOnlyIfItMust(t *testing.T) {
	holder := mqtttest.Listen(t)
	wanted := holder.Addr().String()
	moved := start(t, Options{Listen: wanted})
	if !moved.Moved() || moved.Address() == wanted {
		t.Errorf("with %s taken, it is on %s", wanted, moved.Address())
	}
	connect(t, moved).Retain("a", "kept")
	connect(t, moved).Subscribe("a").Await(t, "kept")

	holder.Close()
	if b := start(t, Options{Listen: wanted}); b.Moved() || b.Address() != wanted {
		t.Errorf("with %s free, it is on %s", wanted, b.Address())
	}
}

func TestTheNetworkNeedsAPassword(t *testing.T) {
	for _, listen := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		if _, err := Start(Options{Listen: listen}); err == nil || !strings.Contains(err.Error(), "needs a password") {
			t.Errorf("%s gave %v", listen, err)
		}
	}
	b := start(t, Options{Listen: anyPort, Username: "tankd", Password: "swordfish"})
	for password, want := range map[string]bool{"swordfish": true, "sardine": false, "": false} {
		options := paho.NewClientOptions().AddBroker(b.Address()).SetUsername("tankd").SetPassword(password)
		client := paho.NewClient(options)
		token := client.Connect()
		if got := token.WaitTimeout(mqtttest.Timeout) && token.Error() == nil; got != want {
			t.Errorf("password %q admitted: %v", password, got)
		}
		client.Disconnect(100)
	}
}
