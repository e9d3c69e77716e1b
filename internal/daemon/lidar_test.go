package daemon_test

import (
	"context"
	"errors"
	"math"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/daemon"
	"tankd/internal/tank/rig"
	"tankd/internal/testkit/fakepi"
	"tankd/internal/testkit/fakepi/board"
	"tankd/sim"
)

func surveyed(t *testing.T) (*fakepi.Kit, *rig.Rig) {
	t.Helper()
	hardware := fakepi.New(t, "tb6612", fakepi.Options{Sets: []string{"mqtt.url=off", "lidar.model=ld19"}})
	hardware.Do(func(tank *sim.Tank) {
		tank.Enclose(3, 2.5)
		tank.Place(hal.Pose{X: 0.8, Y: 1.9, Heading: 1.3})
	})
	r, err := rig.Real(hardware.Config, hardware.Host())
	must(t, err)
	r.Survey(t.Context())
	return hardware, r
}

func TestATankThatItsLidarNeverFoundMustBeOnItsMark(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hardware, r := surveyed(t)
		hardware.Inject(board.SilentLidar)
		w := open(t, r, daemon.Options{})
		if err := w.Arm(t.Context()); err == nil || !strings.Contains(err.Error(), "put it on its mark") || r.Armed() {
			t.Fatalf("arming gave %v", err)
		}
		time.Sleep(time.Second)
		must(t, w.Arm(t.Context()))
	})
}

func TestATankWithALidarStartsAnywhereAndSaysWhenItFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hardware, r := surveyed(t)
		w := open(t, r, daemon.Options{})

		// Turned by hand while disarmed, which would put any other tank on its mark.
		time.Sleep(4 * time.Second)
		hardware.Do(func(tank *sim.Tank) { tank.Twist(0.5, time.Second) })
		time.Sleep(2 * time.Second)

		game := duel(t, builtIn(t, "randommovement"), "sittingduck")
		game.Ticks = 60
		wait := w.start(game)
		time.Sleep(12 * time.Second)
		hardware.Inject(board.UnpluggedLidar)
		time.Sleep(2 * time.Second)
		hardware.Mend(board.UnpluggedLidar)
		_, err := wait()
		must(t, err)

		at, believed := hardware.Pose(), r.Latest().State.Pose
		if math.Hypot(float64(at.X-believed.X), float64(at.Y-believed.Y)) > 0.01 {
			t.Errorf("it is at %+v, and believes %+v", at, believed)
		}
		time.Sleep(time.Second)
		for _, text := range []string{
			"arena as 3 m by 2.5 m", "scans have stopped (the serial link to the lidar failed", "position again",
		} {
			if !w.screen.shows(text) {
				t.Errorf("no %q in:\n%s", text, w.screen)
			}
		}
		if w.screen.shows("its mark") || w.StartRequest() == "put the tank on its mark" {
			t.Errorf("it spoke of its mark:\n%s", w.screen)
		}
	})
}

// moveTowards drives a metre in a room that the lidar has not measured, at a box whose near side is 60 cm ahead.
func moveTowards(t *testing.T, box sim.Thing) error {
	t.Helper()
	hardware := fakepi.New(t, "tb6612", fakepi.Options{Sets: []string{"mqtt.url=off", "lidar.model=ld19"}})
	r, err := rig.Real(hardware.Config, hardware.Host())
	must(t, err)
	w := open(t, r, daemon.Options{})
	box.Pose, box.Length, box.Width = hal.Pose{X: 1.7, Y: 1}, 0.2, 0.5
	hardware.Do(func(tank *sim.Tank) {
		tank.Enclose(3, 2.5)
		tank.Place(hal.Pose{X: 1, Y: 1})
		tank.Add(box)
	})
	must(t, w.Arm(t.Context()))
	return w.Do("move", func(ctx context.Context) error {
		_, err := w.Move(ctx, []daemon.Leg{{Ahead: 1}})
		return err
	})
}

func TestAMoveThatTheLidarBlocksSaysWhatItSawAndWhere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := moveTowards(t, sim.Thing{})
		want := regexp.MustCompile(`lidar saw something in its way, [12]\d cm ahead of .* \(x 0\.(5[7-9]|6[0-2]) m`)
		if err == nil || !want.MatchString(err.Error()) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAMoveIntoSomethingUnseenEndsAsACollision(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if err := moveTowards(t, sim.Thing{Unseen: true}); !errors.Is(err, control.Collision) {
			t.Errorf("got %v", err)
		}
	})
}
