package cli

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"tankd/internal/testkit/fakepi"
	"tankd/internal/testkit/fakepi/board"
	"tankd/internal/testkit/mqtttest"
)

// base is a modelled serial base on a real pseudo-terminal, for real tankd processes to drive on the real clock.
type base struct {
	*fakepi.Kit
	t      *testing.T
	config string
}

func newBase(t *testing.T) base {
	t.Helper()
	// Slow reports lengthen the guard's timeouts, which a busy test machine needs. How soon power goes is tested
	// elsewhere, in simulated time.
	options := fakepi.Options{Board: board.Options{ShortestPeriod: 100 * time.Millisecond}}
	b := base{fakepi.New(t, "waveshare-ugv", options), t, filepath.Join(t.TempDir(), "tank.toml")}
	port, err := b.Terminal()
	if err != nil {
		t.Fatal(err)
	}
	configure := b.tankd("init", "--preset", "waveshare-ugv", "--set", "base.port="+port)
	if out, err := configure.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return b
}

// tankd is this test binary, which testscript has put on PATH under that name.
func (b base) tankd(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.t.Context(), "tankd", append(args, "--config", b.config)...)
	// Each base has a lock of its own, so that tests can run side by side.
	realm := fmt.Sprintf("TEST_REALM=%d%p", os.Getpid(), b.Kit)
	cmd.Env = append(os.Environ(), "STATE_DIRECTORY="+filepath.Dir(b.config), realm)
	return cmd
}

func (b base) powered() bool {
	left, right := b.Duties()
	return left != 0 || right != 0
}

// drive starts a long move, and returns once the motors have power. What it says may be read once it has ended.
func (b base) drive() (*exec.Cmd, *strings.Builder) {
	b.t.Helper()
	cmd := b.tankd("move", "ahead", "20m", "--hal", "pi", "--arm", "--mqtt", "off", "--http", "off")
	said := new(strings.Builder)
	cmd.Stderr = said
	if err := cmd.Start(); err != nil {
		b.t.Fatal(err)
	}
	mqtttest.Eventually(b.t, "the motors have power", b.powered)
	return cmd, said
}

func (b base) wantStopped(cmd *exec.Cmd, said *strings.Builder, why string) {
	b.t.Helper()
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != exitFailed || !strings.Contains(said.String(), "Stopped: "+why) {
		b.t.Errorf("%v, after:\n%s", cmd.ProcessState, said)
	}
	mqtttest.Eventually(b.t, "the motors have none", func() bool { return !b.powered() })
}

func TestSignalsStopARealTankAndSayWhy(t *testing.T) {
	t.Parallel()
	signals := []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGTSTP, syscall.SIGQUIT}
	for _, signal := range signals {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			b := newBase(t)
			cmd, said := b.drive()
			if err := cmd.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			b.wantStopped(cmd, said, "tankd was interrupted")
		})
	}
}

func TestStopWorksBesideARunningTankdAndAfterItsDeath(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	cmd, said := b.drive()
	second := b.tankd("move", "ahead", "1m", "--hal", "pi", "--arm")
	if out, err := second.CombinedOutput(); err == nil || !strings.Contains(string(out), "another tankd") {
		t.Errorf("a second owner: %v: %s", err, out)
	}
	if out, err := b.tankd("stop").CombinedOutput(); err != nil || !strings.Contains(string(out), "is disarmed") {
		t.Errorf("beside it: %v: %s", err, out)
	}
	b.wantStopped(cmd, said, "it was told to stop")

	cmd, _ = b.drive()
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	if out, err := b.tankd("stop").CombinedOutput(); err != nil || string(out) != "Every output is at zero.\n" {
		t.Errorf("after it: %v: %s", err, out)
	}
	mqtttest.Eventually(t, "the motors have no power", func() bool { return !b.powered() })
}

func TestARealTankDoesNotMoveUnarmed(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	before := b.Pose()
	out, err := b.tankd("run", "--hal", "pi", "--mqtt", "off", "--http", "off").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "add --arm") || b.Pose() != before {
		t.Errorf("%v: %s", err, out)
	}
}

// BenchmarkRunMemory reports the peak resident size of the real program in the main job, at 1,000 times real time.
func BenchmarkRunMemory(b *testing.B) {
	program := filepath.Join(b.TempDir(), "tankd")
	build := exec.CommandContext(b.Context(), "go", "build", "-o", program, "tankd/cmd/tankd")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	for _, ticks := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(ticks, "-ticks"), func(b *testing.B) {
			var peak float64
			for b.Loop() {
				peak = max(peak, peakMegabytes(b, exec.CommandContext(b.Context(), program,
					"run", "--ticks", strconv.Itoa(ticks), "--speed", "1000", "--set", "mqtt.listen=127.0.0.1:0")))
			}
			b.ReportMetric(peak, "MB")
		})
	}
}

// peakMegabytes reads a command's high-water mark each time that it says something. The figure that the kernel gives
// at exit would include the size of this process, from which it was forked.
func peakMegabytes(b *testing.B, cmd *exec.Cmd) (peak float64) {
	b.Helper()
	said, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		b.Fatal(err)
	}
	for lines := bufio.NewScanner(said); lines.Scan(); {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		_, mark, _ := strings.Cut(string(status), "VmHWM:")
		var kilobytes float64
		if _, err := fmt.Sscan(mark, &kilobytes); err == nil {
			peak = kilobytes * 1024 / 1e6
		}
	}
	if err := cmd.Wait(); err != nil {
		b.Fatal(err)
	}
	return peak
}
