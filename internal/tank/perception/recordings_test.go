package perception

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"testing"
	"time"

	"tankd/hal"
	"tankd/internal/tank/perception/locate"
	"tankd/internal/tank/perception/objects"
	"tankd/internal/tank/plane"
	"tankd/internal/testkit/need"
)

func table(t *testing.T, name string) (rows [][]float64) {
	t.Helper()
	file, err := os.Open(need.Data(t, "recordings/"+name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := make([]float64, len(record))
		for i, text := range record {
			if row[i], err = strconv.ParseFloat(text, 64); err != nil {
				t.Fatal(err)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// recorded is a recording's scans by their numbers. None says when each beam was taken.
func recorded(t *testing.T, folder, times string) map[int]hal.Scan {
	t.Helper()
	scans, seconds := map[int]hal.Scan{}, table(t, folder+"/"+times)
	for _, row := range table(t, folder+"/scans.csv") {
		n := int(row[0])
		at := time.Duration(seconds[n][1] * 1e9)
		scans[n] = hal.Scan{At: at, Beams: append(scans[n].Beams, hal.Beam{At: at, Angle: hal.Radians(row[1] * plane.Degree), Range: hal.Metres(row[2])})}
	}
	return scans
}

func atRest(s Setup, scan hal.Scan) objects.Sweep { return s.unsmear(scan, &trail{count: 1}) }

// Yannik Motzet's RPLIDAR A2, in a furnished room that is not a rectangle.
func TestFitsTheWallsOfARealRoom(t *testing.T) {
	reference := [4]float64{2.464, 2.339, 2.336, 3.438} // the first faces 39.9 degrees
	var mean [4]float64
	worst, scans := 0.0, recorded(t, "lidar-room", "times.csv")
	for n, scan := range scans {
		walls := locate.FindWalls(atRest(Setup{}, scan).Points, -20*plane.Degree)
		for side, distance := range walls.Distance {
			off := distance - reference[side]
			mean[side], worst = mean[side]+1000*off/float64(len(scans)), max(worst, math.Abs(off))
			if math.Abs(off) > 0.02 || math.Abs(walls.Heading/plane.Degree+39.9) > 1 {
				t.Errorf("scan %d, side %d: %+v", n, side, walls)
			}
		}
	}
	t.Logf("mean errors %.1f mm; the worst of any wall in any of %d scans %.1f mm", mean, len(scans), 1000*worst)
}

// Claus Brenner's Lego robot, which has no gyro, and whose odometry turns 15% too far.
func TestFollowsARealRobotRoundItsArena(t *testing.T) {
	const perTick, width = 0.000349, 0.150
	scans, drive := recorded(t, "arena-lego", "drive.csv"), table(t, "arena-lego/drive.csv")
	setup := Setup{Mount: hal.Pose{X: 0.03}, TurnDoubt: 0.15}
	start := plane.After(hal.Pose{X: 1.85, Y: 1.897, Heading: 213 * plane.Degree}, hal.Pose{X: -0.03})

	var standing [][]plane.Point
	for n := range 10 {
		standing = append(standing, atRest(setup, scans[n]).Points)
	}
	arena, err := locate.Measure(standing, start.Heading)
	if err != nil {
		t.Fatal(err)
	}
	w := viewer{Setup: setup, arena: arena}
	// It is told only which way it roughly faces.
	placed := placing{pose: hal.Pose{X: 1, Y: 1, Heading: 200 * plane.Degree}, odometry: start}

	var reckoned, located, reference []plane.Point
	var view *View
	odometry, fitted := start, 0
	for n, row := range drive {
		if n > 0 {
			left, right := (row[2]-drive[n-1][2])*perTick, (row[3]-drive[n-1][3])*perTick
			turn := (right - left) / width
			odometry = plane.After(odometry, plane.Toward(turn/2).Times((left+right)/2).Facing(hal.Radians(turn)))
		}
		if scan, kept := scans[n]; kept {
			j := job{scan: scan, placing: placed}
			j.trail.add(mark{scan.At, odometry})
			if view = w.look(&j); view.Fits {
				fitted++
			}
		}
		if fitted > 0 {
			pose := plane.After(view.Pose, plane.Between(view.odometry, odometry))
			located, reckoned = append(located, plane.Of(plane.After(pose, setup.Mount))), append(reckoned, plane.Of(plane.After(odometry, setup.Mount)))
			reference = append(reference, plane.Point{X: row[4], Y: row[5]})
		}
	}
	alone, aligned := rms(reckoned, reference), rms(align(located, reference), reference)
	t.Logf("arena %.3f; %d of %d scans fit; %.3f m RMS over %d of %d rows, against %.3f m by odometry alone",
		arena, fitted, len(scans), aligned, len(located), len(drive), alone)
	if aligned > 0.1 || math.Abs(alone-0.73) > 0.01 || len(located) < len(drive)-5 {
		t.Error("the path is too far from the reference")
	}
}

func rms(a, b []plane.Point) float64 {
	squares := 0.0
	for i := range a {
		squares += math.Pow(a[i].To(b[i]), 2)
	}
	return math.Sqrt(squares / float64(len(a)))
}

// align turns and shifts a path to lie closest to another.
func align(path, to []plane.Point) (aligned []plane.Point) {
	var from, onto, turn plane.Point
	for i := range path {
		from, onto = from.Plus(path[i].Times(1/float64(len(path)))), onto.Plus(to[i].Times(1/float64(len(path))))
	}
	for i := range path {
		turn = turn.Plus(to[i].Minus(onto).Unturned(path[i].Minus(from)))
	}
	for _, p := range path {
		aligned = append(aligned, p.Minus(from).Turned(plane.Toward(turn.Angle())).Plus(onto))
	}
	return aligned
}

// Angus Leigh's fixed scanner, among people who stand and then walk. The reference is the mean of each one's points.
func TestFindsRealPeople(t *testing.T) {
	reference := map[int][]plane.Point{
		2:   {{X: 2.43, Y: -0.94}, {X: 2.71, Y: 2.59}}, // as in scan 0, which alone cannot confirm an object
		40:  {{X: 3.17, Y: -2.04}, {X: 2.47, Y: 0.61}, {X: 2.69, Y: 2.13}},
		60:  {{X: 2.11, Y: -2.67}, {X: 1.42, Y: -0.26}, {X: 3.38, Y: 0.37}},
		100: {{X: 2.37, Y: -3.00}, {X: 3.22, Y: 0.30}, {X: 1.16, Y: 0.67}},
	}
	scans := recorded(t, "lidar-people", "times.csv")
	var tracker objects.Tracker
	for n := range len(scans) {
		tracker.See(atRest(Setup{}, scans[n]), func(plane.Point) float64 { return math.Inf(1) })
		if reference[n] == nil {
			continue
		}
		tracked, people := tracker.Objects(scans[n].At), map[int]bool{}
		for _, want := range reference[n] {
			nearest, off := objects.Object{}, math.Inf(1)
			for _, o := range tracked {
				if d := want.To(plane.Of(o.Pose)); d < off {
					nearest, off = o, d
				}
			}
			people[nearest.ID] = true
			if t.Logf("scan %d: %.0f mm from %v, at %.2f m/s", n, 1000*off, want, nearest.Speed); off > 0.2 {
				t.Error("that is too far")
			}
		}
		for _, o := range tracked {
			if o.Speed != 0 && !people[o.ID] {
				t.Errorf("scan %d: %+v moves, and is nobody", n, o)
			}
		}
	}
}
