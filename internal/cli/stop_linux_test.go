package cli

import (
	"os"
	"strings"
	"testing"

	"tankd/internal/testkit/mqtttest"
)

func TestAStopWhileTheHardwareOpensIsNotLost(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	cmd := b.tankd("move", "ahead", "20m", "--hal", "pi", "--arm", "--mqtt", "off", "--http", "off")
	said := new(strings.Builder)
	cmd.Stderr = said
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	mqtttest.Eventually(t, "it hears a stop", func() bool { return strings.Contains(b.bareStop(), "is disarmed") })
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != exitFailed || !strings.Contains(said.String(), "told to stop") {
		t.Errorf("%v, after:\n%s", cmd.ProcessState, said)
	}
}

// bareStop is what tankd stop says to somebody who has no configuration.
func (b base) bareStop() string {
	cmd := b.tankd()
	cmd.Args, cmd.Env = []string{"tankd", "stop"}, append(cmd.Env, "XDG_CONFIG_HOME="+b.t.TempDir())
	out, _ := cmd.CombinedOutput()
	return string(out)
}

func TestStopZeroesTheOutputsDespiteAMistakeInTheFile(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	text, err := os.ReadFile(b.config)
	if err == nil {
		err = os.WriteFile(b.config, append([]byte("idd = 'red'\n"), text...), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	cmd := b.tankd("stop")
	out, _ := cmd.CombinedOutput()
	saidBoth := strings.Contains(string(out), "are at zero") && strings.Contains(string(out), "idd")
	if cmd.ProcessState.ExitCode() != exitUsage || !saidBoth {
		t.Errorf("%v: %s", cmd.ProcessState, out)
	}
}
