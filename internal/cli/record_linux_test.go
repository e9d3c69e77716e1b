package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tankd/internal/testkit/mqtttest"
)

func TestARealTankRecordsUnaskedAndWhatSurvivesItsDeathVerifies(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	cmd, said := b.drive()
	var files []string
	mqtttest.Eventually(t, "the drive is on the disk", func() bool {
		files, _ = filepath.Glob(filepath.Join(filepath.Dir(b.config), "recordings", "00000001_*.jsonl"))
		if len(files) == 0 {
			return false
		}
		text, _ := os.ReadFile(files[0])
		return strings.Count(string(text), `"powered":true`) > 20
	})
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	out, err := b.tankd("replay", files[0], "--verify").CombinedOutput()
	agrees := strings.Contains(string(out), "The outputs agree")
	if err != nil || !agrees || !strings.Contains(string(out), "cut short") {
		t.Errorf("%v: %s\nafter:\n%s", err, out, said)
	}
}
