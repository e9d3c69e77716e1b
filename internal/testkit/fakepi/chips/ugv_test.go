package chips

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func TestUGVHeartbeatIsThreeSecondsUntilSetAndAfterARestart(t *testing.T) {
	u := NewUGV(UGVBuild{}, rand.New(rand.NewPCG(1, 1)))
	runsFor := func(orders string) (elapsed time.Duration) {
		u.Receive([]byte(orders + `{"T":11,"L":100,"R":100}` + "\n"))
		for ; u.Outputs()[0].Duty != 0; elapsed += 10 * time.Millisecond {
			u.Step(Chassis{}, 10*time.Millisecond)
		}
		return elapsed.Round(100 * time.Millisecond)
	}
	unset, set := runsFor(""), runsFor(`{"T":136,"cmd":300}`+"\n")
	u.Restart()
	booting := runsFor("")
	u.Step(Chassis{}, 2*time.Second)
	restarted := runsFor("")
	if unset != 3*time.Second || set != 300*time.Millisecond || booting != 0 || restarted != unset {
		t.Errorf("ran for %v, %v, %v and %v", unset, set, booting, restarted)
	}
}

// reportsAt returns ten seconds of a base's reports, with both tracks at one speed.
func reportsAt(t *testing.T, build UGVBuild, speed float64) (reports []map[string]float64) {
	t.Helper()
	const step = 5 * time.Millisecond
	u := NewUGV(build, rand.New(rand.NewPCG(1, 1)))
	var text []byte
	for now := step; now <= 10*time.Second; now += step {
		travel := speed * now.Seconds()
		text = append(text, u.Step(Chassis{Travel: [2]float64{travel, travel}}, step)...)
	}
	for line := range bytes.Lines(text[:bytes.LastIndexByte(text, '\n')]) {
		var report map[string]float64
		if err := json.Unmarshal(line, &report); err != nil {
			t.Fatal(err)
		}
		reports = append(reports, report)
	}
	return reports
}

// Owners' logs of chassis 2 at about 0.36 m/s hold speeds of 0.1904 and 0.3808, and repeat the IMU in 3 reports of 12.
func TestUGVReportsAsOwnersLogsDo(t *testing.T) {
	reports := reportsAt(t, UGVBuild{CoarseEncoders: true}, 0.36)
	var repeats, others float64
	for i, report := range reports[1:] {
		if report["ax"] == reports[i]["ax"] && report["gz"] == reports[i]["gz"] {
			repeats++
		}
		if math.Abs(report["L"]-0.1904) > 1e-4 && math.Abs(report["L"]-0.3808) > 1e-4 {
			others++
		}
	}
	n := float64(len(reports))
	if repeats/n < 0.25 || repeats/n > 0.35 || others/n > 2*outlierShare {
		t.Errorf("of %v reports, %v repeat the IMU and %v have another speed", n, repeats, others)
	}
}

func TestUGVOdometersTruncateTowardZero(t *testing.T) {
	reports := reportsAt(t, UGVBuild{}, -0.0019)
	if last := reports[len(reports)-1]["odl"]; last != -1 {
		t.Errorf("19 mm back reads %v", last)
	}
}

func TestUGVHeartbeatBrakesASoundTrackAndRunsAMiswiredOneAway(t *testing.T) {
	for encoderSign, want := range map[float64]float64{1: 0, -1: 1} {
		const step, topSpeed, lag = 2 * time.Millisecond, 0.4, 0.12
		u := NewUGV(UGVBuild{}, rand.New(rand.NewPCG(1, 1)))
		u.Receive([]byte(`{"T":136,"cmd":300}` + "\n" + `{"T":11,"L":200,"R":0}` + "\n"))
		var speed, travel, duty, leastDuty float64
		for range 3 * time.Second / step {
			duty = u.Outputs()[0].Duty
			leastDuty = min(leastDuty, duty)
			speed += (duty*topSpeed - speed) * step.Seconds() / lag
			travel += speed * step.Seconds()
			u.Step(Chassis{Travel: [2]float64{encoderSign * travel}}, step)
		}
		if braked := leastDuty < 0; duty != want || braked != (want == 0) {
			t.Errorf("encoder times %v: the duty fell to %v, and ended at %v", encoderSign, leastDuty, duty)
		}
	}
}
