package cli

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tankd/internal/testkit/mqtttest"
)

func TestARealCalibrationNeedsConsentAndCanBeInterrupted(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	// A damaged calibration must not stand in the way of a new one, nor be touched until there is one.
	const damaged = "{"
	old := filepath.Join(filepath.Dir(b.config), "old.json")
	if err := os.WriteFile(old, []byte(damaged), 0o644); err != nil {
		t.Fatal(err)
	}
	args := []string{"calibrate", "--hal", "pi", "--calibration", old, "--mqtt", "off", "--http", "off"}
	cmd := b.tankd(args...)
	refusal, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exitUsage || !strings.Contains(string(refusal), "add --arm") {
		t.Errorf("with nobody to ask: %v, after:\n%s", cmd.ProcessState, refusal)
	}

	cmd, said := b.tankd(append(args, "--arm")...), new(strings.Builder)
	cmd.Stderr = said
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	mqtttest.Eventually(t, "the motors have power", b.powered)
	if err := cmd.Process.Signal(syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	b.wantStopped(cmd, said, "tankd was interrupted")
	if now, err := os.ReadFile(old); err != nil || string(now) != damaged {
		t.Errorf("the old file now holds %q (%v)", now, err)
	}
}
