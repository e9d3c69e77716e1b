//go:build linux

package physics

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var keptCalibrations = flag.String("calibrations", "", "keep calibrations in this folder, and use those that are there")

// calibrating lets one test calibrate on each floor, while the others that need the result wait.
var calibrating = map[string]*sync.Once{"wood": {}, "carpet": {}, "tile": {}}

// calibration returns the file that tankd calibrate makes on a level floor.
func calibration(t *testing.T, floor string) string {
	t.Helper()
	python(t)
	path := filepath.Join(cmp.Or(*keptCalibrations, workFolder), floor+".json")
	calibrating[floor].Do(func() {
		if _, err := os.Stat(path); err != nil {
			undisturbed(t, func() outcome {
				return calibrate(newConfiguredRover(t, coarse+" --floor "+floor), path)
			})
		}
	})
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("the calibration on %s has failed", floor)
	}
	return path
}

// calibrate runs tankd calibrate, and does what it asks of a person with a tape measure.
func calibrate(tank configuredRover, path string) outcome {
	tank.t.Helper()
	cmd := tank.driving("calibrate", "--out", path)
	keyboard, err := cmd.StdinPipe()
	must(tank.t, err)
	screen, err := cmd.StderrPipe()
	must(tank.t, err)
	must(tank.t, cmd.Start())
	var (
		said strings.Builder
		mark pose
	)
	for lines := bufio.NewScanner(screen); lines.Scan(); {
		line := lines.Text()
		fmt.Fprintln(&said, line)
		switch {
		case strings.Contains(line, "Turn the tank gently by hand"):
			tank.ask("line up")
			tank.await(func(now truth) bool { return !now.Held })
			fmt.Fprintln(keyboard)
		case strings.Contains(line, "stick a bit of tape"):
			mark = nose(tank.look().pose)
			fmt.Fprintln(keyboard)
		case strings.Contains(line, "type how far it is"), strings.Contains(line, "measure once more"):
			fmt.Fprintf(keyboard, "%.0f mm\n", 1000*mark.distanceTo(nose(tank.look().pose)))
		}
	}
	o := tank.finish(cmd)
	o.said, o.Path = said.String(), nil // the path is only that since the last look
	return o
}

func nose(middle pose) pose {
	const halfLength = 0.115
	sin, cos := math.Sincos(middle.Heading)
	return pose{X: middle.X + halfLength*cos, Y: middle.Y + halfLength*sin}
}
