package measure_test

import (
	"encoding/csv"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"tankd/hal"
	"tankd/internal/calibrate/logfile"
	"tankd/internal/calibrate/measure"
	"tankd/internal/testkit/need"
	"tankd/sim"
)

// These hold the simulator itself, noise and all, against real machines.

// simulatedSpeeds gives a simulated tank a log's volts, and returns its speed beside the log's at each row.
// Telemetry can start late, so the tank starts where the log's motion does, having been driven to the speed seen there.
func simulatedSpeeds(t *testing.T, fit measure.MotorFit, rows []measure.MotorRow) (simulated, logged []float64) {
	t.Helper()
	chassis, motor := sim.Numbered(0), sim.Motor{DeadBand: fit.KS, KS: fit.KS, KV: fit.KV, KA: fit.KA}
	chassis.Left, chassis.Right = sim.Track{Forward: motor, Back: motor}, sim.Track{Forward: motor, Back: motor}
	chassis.Battery, chassis.WindingOhms = 14, 1e6 // the logs have the volts at the motor, so nothing is to sag
	tank := sim.New(chassis, 1)
	const step = 5 * time.Millisecond
	var speed float64
	give := func(volts hal.Volts) {
		supply, _ := tank.Devices().Battery.Supply()
		duty := hal.Duty(volts / supply.Voltage)
		if err := tank.Devices().Tracks.Drive(duty, duty); err != nil {
			t.Fatal(err)
		}
		from := tank.Pose()
		tank.Advance(step)
		to := tank.Pose()
		cos := math.Cos(float64(from.Heading))
		sin := math.Sin(float64(from.Heading))
		speed = (float64(to.X-from.X)*cos + float64(to.Y-from.Y)*sin) / step.Seconds()
	}
	rows = rows[slices.IndexFunc(rows, func(r measure.MotorRow) bool { return math.Abs(float64(r.Position)) > 0.002 }):]
	for i := 0; i < 200 && math.Abs(speed) < math.Abs(float64(rows[0].Speed)); i++ {
		give(rows[0].Volts)
	}
	now := rows[0].At
	for i, row := range rows[1:] {
		for ; now < row.At; now += step {
			give(rows[i].Volts)
		}
		simulated, logged = append(simulated, speed), append(logged, float64(row.Speed))
	}
	return simulated, logged
}

func TestTheSimulatorsMotorFollowsRealOnes(t *testing.T) {
	for _, folder := range []string{"motor-frc-drivetrain", "motor-romi"} {
		logs := recorded(t, logfile.Motor, folder, "*")
		fit, err := measure.FitMotor(logs...)
		if err != nil {
			t.Fatal(err)
		}
		var simulated, logged []float64
		for _, log := range logs {
			ours, theirs := simulatedSpeeds(t, fit, log.Rows)
			simulated, logged = append(simulated, ours...), append(logged, theirs...)
		}
		rSquared := stat.RSquaredFrom(simulated, logged, nil)
		t.Logf("%s: R² %.4f over %d rows", folder, rSquared, len(logged))
		if !(rSquared > 0.99) {
			t.Errorf("%s: R² is %.4f, want above 0.99", folder, rSquared)
		}
	}
}

// allan is the overlapping Allan deviation over a number of samples.
func allan(rates []float64, over int) float64 {
	sums := make([]float64, len(rates)+1)
	for i, rate := range rates {
		sums[i+1] = sums[i] + rate
	}
	var squares float64
	for i := 2 * over; i < len(sums); i++ {
		change := (sums[i] - 2*sums[i-over] + sums[i-2*over]) / float64(over)
		squares += change * change
	}
	return math.Sqrt(squares / 2 / float64(len(sums)-2*over))
}

func TestTheSimulatorsGyroIsNoBetterThanARealOne(t *testing.T) {
	var chip, simulated []float64
	for _, row := range recorded(t, logfile.Gyro, "imu-mpu6050", "rest_300s")[0].Rows {
		chip = append(chip, float64(row.Rate)/degree)
	}
	// An hour at the chip's 100 samples a second, so that the figure is the simulator's and not one seed's.
	const period = 10 * time.Millisecond
	tank := sim.New(sim.Numbered(0), 1)
	var last hal.Radians
	for range time.Hour / period {
		tank.Advance(period)
		rotation, _ := tank.Devices().Gyro.Rotation()
		simulated, last = append(simulated, float64(rotation.Turned-last)/period.Seconds()/degree), rotation.Turned
	}
	compare := func(what string, ours, theirs float64) {
		t.Logf("%s: %.4f°/s simulated, %.4f°/s real", what, ours, theirs)
		if ours < theirs || ours > 2*theirs {
			t.Errorf("%s is %.2f times the real chip's, want 1 to 2", what, ours/theirs)
		}
	}
	compare("noise", stat.StdDev(simulated, nil), stat.StdDev(chip, nil))
	for _, over := range []int{10, 100, 1000, 3000} {
		what := "Allan deviation over " + (time.Duration(over) * period).String()
		compare(what, allan(simulated, over), allan(chip, over))
	}
}

// The tracked vehicle of Focchi, Fontanelli, Stocco and Palopoli.
func TestTheSimulatorsRangeCoversARealVehiclesSkid(t *testing.T) {
	file, err := os.Open(need.Data(t, "recordings/tracked-slip/slip_indoor.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	const sprocketRadius, gearbox = 0.0856, 34.45
	var byEncoders, overGround []float64
	for _, row := range rows[1:] {
		var v [4]float64 // the motors' speeds, then their slips
		for i := range v {
			v[i], err = strconv.ParseFloat(row[i], 64)
			if err != nil {
				t.Fatal(err)
			}
		}
		difference := (v[1] - v[0]) * sprocketRadius / gearbox
		byEncoders, overGround = append(byEncoders, difference), append(overGround, difference-(v[3]-v[2]))
	}
	_, slope := stat.LinearRegression(byEncoders, overGround, nil, true)
	near(t, "the real skid", 1/slope, 1.20, 0.01)
	var skids []float64
	for n := range uint64(200) {
		skids = append(skids, sim.Numbered(n+1).Skid)
	}
	t.Logf("real skid %.3f, simulated %.2f to %.2f", 1/slope, slices.Min(skids), slices.Max(skids))
	if 1/slope < slices.Min(skids) || 1/slope > slices.Max(skids) {
		t.Error("the simulator's range leaves the real skid out")
	}
}
