package measure_test

import (
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tankd/hal"
	"tankd/internal/calibrate/logfile"
	"tankd/internal/calibrate/measure"
	"tankd/internal/testkit/need"
)

const degree = math.Pi / 180

func recorded[Row any](t testing.TB, format logfile.Format[Row], folder string, patterns ...string) []measure.Log[Row] {
	t.Helper()
	var files []string
	for _, pattern := range patterns {
		more, _ := filepath.Glob(filepath.Join(need.Data(t, "recordings/"+folder), pattern+".csv"))
		if len(more) == 0 {
			t.Fatalf("%s has no %s", folder, pattern)
		}
		files = append(files, more...)
	}
	logs, err := format.Load(files...)
	if err != nil {
		t.Fatal(err)
	}
	return logs
}

func near[T ~float64](t *testing.T, what string, got, want, tolerance T) {
	t.Helper()
	if !(math.Abs(float64(got-want)) <= float64(tolerance)) {
		t.Errorf("%s is %.5g, want %.5g ± %.2g", what, got, want, tolerance)
	}
}

// The gains are those published by FRC team 7652, and by erclee2000 for a Pololu Romi.
func TestRealMotorsGiveThePublishedGains(t *testing.T) {
	for _, robot := range []struct {
		folder     string
		kS, kV, kA float64
	}{{"motor-frc-drivetrain", 0.76856, 2.4467, 0.58646}, {"motor-romi", 0.46435, 10.134, 0.94359}} {
		for _, files := range []string{"*", "*_left", "*_right"} {
			fit, err := measure.FitMotor(recorded(t, logfile.Motor, robot.folder, files)...)
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("%s/%s: kS %.3f, kV %.3f, kA %.3f, R² %.4f",
				robot.folder, files, fit.KS, fit.KV, fit.KA, fit.RSquared)
			near(t, "kS", float64(fit.KS), robot.kS, 0.1)
			near(t, "kV", fit.KV, robot.kV, 0.03*robot.kV)
			near(t, "ln kA", math.Log(fit.KA), math.Log(robot.kA), math.Log(1.5))
		}
	}
}

func TestEachRealRampAloneGivesThePublishedGains(t *testing.T) {
	for _, log := range recorded(t, logfile.Motor, "motor-frc-drivetrain", "ramp*") {
		fit, err := measure.FitMotor(log)
		if err != nil {
			t.Fatal(err)
		}
		near(t, log.Name+": kS", fit.KS, 0.76856, 0.1)
		near(t, log.Name+": kV", fit.KV/2.4467, 1, 0.03)
	}
}

func TestRealPositionsThatFreezeAndJumpNeedNoSpeeds(t *testing.T) {
	for _, log := range recorded(t, logfile.Motor, "motor-romi", "ramp*") {
		withoutSpeeds := edited(log.Rows, func(r *measure.MotorRow) { r.Speed = hal.MetresPerSecond(math.NaN()) })
		fit, err := measure.FitMotor(withoutSpeeds)
		if err != nil || fit.RSquared < 0.9 {
			t.Errorf("%s: R² %.2f, %v", log.Name, fit.RSquared, err)
		}
	}
}

func TestRealStepsOfOneSizeAreRefused(t *testing.T) {
	_, err := measure.FitMotor(recorded(t, logfile.Motor, "motor-romi", "step*")...)
	if err == nil || !strings.Contains(err.Error(), "ramp") {
		t.Errorf("got %v, want advice to add a ramp", err)
	}
}

// OptiOdom, by Sousa, Petry, Moreira and Costa.
var optiOdom = measure.Geometry{Left: math.Pi * 0.084 / 2796.8, Right: math.Pi * 0.084 / 2796.8, Width: 0.2}

func meanEndError(t *testing.T, g measure.Geometry, logs []measure.Log[measure.OdometryRow]) (mean hal.Metres) {
	t.Helper()
	fit, err := measure.FitOdometry(g, logs...)
	if err != nil {
		t.Fatal(err)
	}
	for _, off := range fit.Before {
		mean += off / hal.Metres(len(logs))
	}
	return mean
}

func TestRealOdometryImprovesOnRunsItWasNotFittedTo(t *testing.T) {
	training := recorded(t, logfile.Odometry, "odometry-optiodom", "square_a_[13456]", "circle_*")
	fit, err := measure.FitOdometry(optiOdom, training...)
	if err != nil {
		t.Fatal(err)
	}
	check := recorded(t, logfile.Odometry, "odometry-optiodom", "square_b_*", "free_*")
	near(t, "the nominal end error", meanEndError(t, optiOdom, check), 0.0784, 0.0001)
	after := meanEndError(t, fit.Geometry, check)
	t.Logf("width %.6f m, wheels %.5f and %.5f of nominal, mean end error %.1f mm",
		fit.Width, fit.Left/optiOdom.Left, fit.Right/optiOdom.Right, after*1000)
	if after > 0.035 {
		t.Errorf("the mean end error is %.1f mm, want at most 35", after*1000)
	}
}

// Claus Brenner's Lego robot has no true heading, starts far from the origin, and skids.
func TestRealOdometryWithoutHeadings(t *testing.T) {
	fit, err := measure.FitOdometry(measure.Geometry{Left: 0.000349, Right: 0.000349, Width: 0.15},
		recorded(t, logfile.Odometry, "arena-lego", "drive")...)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v", fit)
	// An independent fit of all rows gives 0.1805 m and 0.3649 mm, with the pose taken 30 mm ahead of the axle.
	near(t, "the width", fit.Width, 0.1805, 0.03*0.1805)
	near(t, "a tick", (fit.Left+fit.Right)/2, 0.0003649, 0.03*0.0003649)
}

// Markus Mayer's MPU-6050.
func TestRealGyroAtRest(t *testing.T) {
	log := recorded(t, logfile.Gyro, "imu-mpu6050", "rest_300s")[0]
	fit, err := measure.FitGyro(log)
	if err != nil {
		t.Fatal(err)
	}
	near(t, "the bias", fit.Bias/degree, 1.122, 0.001)
	near(t, "the noise", fit.Noise/degree, 0.113, 0.003)

	// From every whole second: two seconds for the bias, then a minute of heading.
	var squares, count float64
	for start := time.Duration(0); start < 238*time.Second; start += time.Second {
		fit, err := measure.FitGyro(between(log, start, start+2*time.Second))
		if err != nil {
			t.Fatalf("at %v: %v", start, err)
		}
		rows, heading := between(log, start+2*time.Second, start+62*time.Second).Rows, 0.0
		for i := 1; i < len(rows); i++ {
			heading += float64(rows[i].Rate-fit.Bias) * (rows[i].At - rows[i-1].At).Seconds()
		}
		squares, count = squares+heading*heading, count+1
	}
	drift := math.Sqrt(squares/count) / degree
	t.Logf("bias %.4f°/s, noise %.4f°/s, drift %.2f° RMS", fit.Bias/degree, fit.Noise/degree, drift)
	near(t, "the drift in a minute", drift, 0, 0.5)
}

func TestRealTurnIsRefusedAsABiasWindow(t *testing.T) {
	log := recorded(t, logfile.Gyro, "imu-mpu6050", "turn_720_ccw")[0]
	for _, to := range []time.Duration{2 * time.Second, time.Hour} {
		if fit, err := measure.FitGyro(between(log, 0, to)); err == nil || !strings.Contains(err.Error(), "moving") {
			t.Errorf("up to %v: got %+v and %v, want a refusal", to, fit, err)
		}
	}
}

func between(log measure.Log[measure.GyroRow], from, to time.Duration) measure.Log[measure.GyroRow] {
	rows := log.Rows
	for len(rows) > 0 && rows[0].At < from {
		rows = rows[1:]
	}
	for len(rows) > 0 && rows[len(rows)-1].At >= to {
		rows = rows[:len(rows)-1]
	}
	return measure.Log[measure.GyroRow]{Name: log.Name, Rows: rows}
}
