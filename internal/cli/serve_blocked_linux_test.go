package cli

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"tankd/internal/remote/mqtt"
	"tankd/internal/testkit/mqtttest"
)

// fullPipe takes no more, like a pager that is showing its first page.
func fullPipe(t *testing.T) *os.File {
	t.Helper()
	out, in, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(out.Close(), in.Close()) })
	_ = in.SetWriteDeadline(time.Now().Add(200 * time.Millisecond))
	if _, err := in.Write(make([]byte, 4<<20)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("the pipe did not fill: %v", err)
	}
	return in
}

// startBlocked runs tankd with nobody reading its output, and returns once it is on its own broker.
func startBlocked(t *testing.T, args ...string) (*exec.Cmd, *mqtttest.Client) {
	t.Helper()
	free := mqtttest.Listen(t)
	address := free.Addr().String()
	_ = free.Close()
	cmd := exec.CommandContext(t.Context(), "tankd", append(args, "--http", "off", "--set", "mqtt.listen="+address)...)
	cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME="+t.TempDir())
	cmd.Stdout, cmd.Stderr = fullPipe(t), fullPipe(t)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	mqtttest.AwaitListener(t, address)
	return cmd, mqtttest.Connect(t, mqtt.Endpoint{URL: "mqtt://" + address})
}

func wantEndedBySIGTERM(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	_ = cmd.Process.Signal(syscall.SIGTERM)
	defer time.AfterFunc(mqtttest.Timeout, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
	if !cmd.ProcessState.Exited() {
		t.Errorf("it did not end by itself: %v", cmd.ProcessState)
	}
}

func TestServeGoesOnAndEndsWithItsOutputBlocked(t *testing.T) {
	t.Parallel()
	cmd, client := startBlocked(t, "serve")
	states, events := client.Subscribe("tankd/tank/state"), client.Subscribe("tankd/tank/event")
	states.Await(t, `"armed":false`)
	client.Publish("tankd/tank/cmd", `{"cmd":"arm"}`)
	states.Await(t, `"armed":true`)
	client.Publish("tankd/tank/cmd", `{"cmd":"start","bot":"chatty"}`)
	events.Await(t, "hello from chatty")
	client.Publish("tankd/tank/cmd", `{"cmd":"stop"}`)
	states.Await(t, `"armed":false`)
	wantEndedBySIGTERM(t, cmd)
}

func TestARunEndsWithNobodyToReadItsResults(t *testing.T) {
	t.Parallel()
	cmd, client := startBlocked(t, "run", "--rounds", "1000")
	client.Subscribe("tankd/tank/state").Await(t, `"tick":`)
	wantEndedBySIGTERM(t, cmd)
}
