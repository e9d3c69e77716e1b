package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"tankd/internal/config"
	"tankd/internal/tank/lock"
	"tankd/internal/tank/wiring"
	"tankd/internal/testkit/fakepi"
	"tankd/internal/testkit/fakepi/board"
)

func TestOnlyASecondSignalGivesUp(t *testing.T) {
	for _, c := range []struct {
		sent    []os.Signal
		givesUp bool
	}{
		{nil, false},
		{[]os.Signal{os.Interrupt}, false},
		{[]os.Signal{syscall.SIGHUP, syscall.SIGHUP}, false},
		{[]os.Signal{os.Interrupt, os.Interrupt}, true},
		{[]os.Signal{syscall.SIGHUP, syscall.SIGTERM}, true},
	} {
		signals, giveUp := make(chan os.Signal, len(c.sent)), make(chan struct{}, 1)
		for _, signal := range c.sent {
			signals <- signal
		}
		close(signals)
		awaitSecondSignal(signals, giveUp)
		select {
		case <-giveUp:
			if !c.givesUp {
				t.Errorf("it gave up after %v", c.sent)
			}
		default:
			if c.givesUp {
				t.Errorf("it goes on after %v", c.sent)
			}
		}
	}
}

func TestStopKeepsTryingASilentHAT(t *testing.T) {
	const mended, givenUp = 10 * time.Second, 5 * time.Second
	for name, c := range map[string]struct {
		service, code, status string
		givesUp, stops        bool
	}{
		"by hand":                  {stops: true},
		"given up":                 {givesUp: true},
		"after the service's kill": {service: "1", code: "killed", status: "KILL", stops: true},
		"after its crash":          {service: "1", code: "exited", status: "2", stops: true},
		"after its failed start":   {service: "1", code: "exited", status: "1"},
	} {
		t.Run(name, func(t *testing.T) {
			defer func(realm string) { lock.Realm = realm }(lock.Realm)
			lock.Realm = fmt.Sprint("test", os.Getpid())
			t.Setenv("TANKD_SERVICE", c.service)
			t.Setenv("EXIT_CODE", c.code)
			t.Setenv("EXIT_STATUS", c.status)
			synctest.Test(t, func(t *testing.T) {
				tank := fakepi.New(t, "adafruit-motor-hat", fakepi.Options{})
				if err := tank.Open().Tank.Tracks.Drive(0.5, 0.5); err != nil {
					t.Fatal(err)
				}
				synctest.Wait()
				tank.Kill()
				tank.Inject(board.DeadBus)
				giveUp := make(chan struct{})
				defer time.AfterFunc(mended, func() { tank.Mend(board.DeadBus) }).Stop()
				if c.givesUp {
					time.AfterFunc(givenUp, func() { close(giveUp) })
				}
				a, printed := typing(t, "")
				hat := settings{file: filepath.Join(t.TempDir(), "tank.toml")}
				if err := config.Create(hat.file, tank.Config.Commented()); err != nil {
					t.Fatal(err)
				}
				err := a.stop(hat, tank.Host(), wiring.Retry{GiveUp: giveUp, Failing: func(error) {}})
				left, _ := tank.Duties()
				saidZero := strings.Contains(printed.String(), "at zero")
				if (left == 0) != c.stops || saidZero != c.stops || (err == nil) != c.stops {
					t.Errorf("duty %v and error %v, after: %s", left, err, printed)
				}
				advises := strings.Contains(fmt.Sprint(err), "cut the battery")
				if c.givesUp && (exitStatus(err) != exitFailed || !advises) {
					t.Errorf("it gave up with: %v", err)
				}
			})
		})
	}
}

func TestOnlyTheServiceHasAStatusOfItsOwnForWrongInput(t *testing.T) {
	for service, want := range map[string]int{"": 2, "1": 78} {
		t.Setenv("TANKD_SERVICE", service)
		if got, failed := exitStatus(usagef("a slip")), exitStatus(errors.New("a fault")); got != want || failed != 1 {
			t.Errorf("TANKD_SERVICE=%s: statuses %d and %d, want %d and 1", service, got, failed, want)
		}
	}
}
