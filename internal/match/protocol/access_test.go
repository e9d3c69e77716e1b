package protocol_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"tankd/internal/match/protocol"
	"tankd/internal/remote/mqtt"
	"tankd/internal/testkit/mqtttest"
	"tankd/internal/testkit/need"
)

func TestTheManualsAccessRulesKeepEachSeatToItself(t *testing.T) {
	passwords, rules := filepath.Join(t.TempDir(), "passwords"), filepath.Join(t.TempDir(), "acl")
	for file, text := range map[string]string{passwords: "", rules: fromTheManual(t, "acl")[0]} {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	users := []string{"host", "red", "blue", "marshal"}
	for _, user := range users {
		addUser := exec.Command(need.Program(t, "mosquitto_passwd"), "-b", passwords, user, "swordfish")
		if out, err := addUser.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	broker := mqtttest.StartMosquitto(t, "password_file "+passwords, "acl_file "+rules, "set_tcp_nodelay true")
	clients := map[string]*mqtttest.Client{}
	for _, user := range users {
		endpoint := mqtt.Endpoint{URL: "mqtt://" + broker.Address, Username: user, Password: "swordfish"}
		clients[user] = mqtttest.Connect(t, endpoint)
	}

	const topics = protocol.Topics(protocol.DefaultMatch)
	blueOverhears := clients["blue"].Subscribe("#")
	for _, c := range []struct{ topic, writer, reader string }{
		{topics.From("red"), "red", "host"},
		{topics.To("red"), "host", "red"},
		{"tankd/red/cmd", "red", "red"},
		{"tankd/red/state", "red", "marshal"},
		{"tankd/host/cmd", "marshal", "host"},
		{topics.Host(), "host", "red"},
	} {
		inbox := clients[c.reader].Subscribe(c.topic)
		clients["blue"].Retain(c.topic, "from blue") // which returns once the broker has dealt with it
		clients[c.writer].Publish(c.topic, "rightful")
		if got := string(inbox.Next(t).Payload); got != "rightful" {
			t.Errorf("on %s, %s read %q", c.topic, c.reader, got)
		}
	}
	if first := blueOverhears.Next(t); first.Topic != topics.Host() {
		t.Errorf("blue read %s", first.Topic)
	}
}
