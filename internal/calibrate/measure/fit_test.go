package measure_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tankd/hal"
	"tankd/internal/calibrate/logfile"
	"tankd/internal/calibrate/measure"
)

// The logs here come from equations of their own, and share no code with the fits or the simulator.

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// forAll checks a property on the same few drawn cases each time.
func forAll[T any](t *testing.T, cases *rapid.Generator[T], holds func(*testing.T, T, *rand.Rand)) {
	t.Helper()
	for seed := range 12 {
		c := cases.Example(seed)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Logf("%+v", c)
			holds(t, c, rand.New(rand.NewPCG(uint64(seed), 1)))
		})
	}
}

func draw(t *rapid.T, low, high float64) float64 { return rapid.Float64Range(low, high).Draw(t, "") }

// spoiled repeats some rows, and loses a stretch of others.
func spoiled[Row any](rows []Row, random *rand.Rand) (log measure.Log[Row]) {
	lost := len(rows) / 2
	for i, row := range rows {
		if i < lost || i > lost+len(rows)/20 {
			log.Rows = append(log.Rows, row)
			if random.IntN(20) == 0 {
				log.Rows = append(log.Rows, row)
			}
		}
	}
	return log
}

type motor struct{ kS, kV, lag, rate float64 }

// log ramps the volts each way and then steps them, over and over.
func (m motor) log(rows int, random *rand.Rand) (log []measure.MotorRow) {
	var speed, position float64
	for i := range rows {
		at := float64(i) / m.rate
		volts := [...]float64{6, 0, -4, 0, 3}[int(at/2)%5]
		if at := math.Mod(at, 30); at < 20 {
			volts = 6 * math.Sin(at*math.Pi/10)
		}
		noise := 0.03 / m.kV * random.NormFloat64()
		if random.IntN(200) == 0 {
			noise = 200 / m.kV
		}
		log = append(log, measure.MotorRow{
			At: seconds(at), Volts: hal.Volts(volts),
			Position: hal.Metres(position), Speed: hal.MetresPerSecond(speed + noise),
		})
		const parts = 10
		for range parts {
			dt := 1 / m.rate / parts
			speed += (volts/m.kV - speed) / m.lag * dt
			speed -= math.Copysign(min(math.Abs(speed), m.kS/m.kV/m.lag*dt), speed)
			position += speed * dt
		}
	}
	return log
}

func TestAnyMotorIsRecoveredFromASpoiledLog(t *testing.T) {
	motors := rapid.Custom(func(t *rapid.T) motor {
		return motor{kS: draw(t, 0.1, 1.5), kV: draw(t, 1, 30), lag: draw(t, 0.05, 0.5), rate: draw(t, 25, 200)}
	})
	forAll(t, motors, func(t *testing.T, m motor, random *rand.Rand) {
		fit, err := measure.FitMotor(spoiled(m.log(int(30*m.rate), random), random))
		if err != nil {
			t.Fatal(err)
		}
		near(t, "kS", float64(fit.KS), m.kS, 0.03)
		near(t, "kV", fit.KV/m.kV, 1, 0.01)
		near(t, "kA", fit.KA/(m.kV*m.lag), 1, 0.1)
	})
}

type gyro struct{ bias, noise, rate float64 }

// log is at rest, but for the second and third of every ten seconds.
func (g gyro) log(rows int, random *rand.Rand) (log []measure.GyroRow) {
	for i := range rows {
		at, rate := float64(i)/g.rate, g.bias+g.noise*random.NormFloat64()
		if since := math.Mod(at, 10) - 1; since > 0 && since < 2 {
			rate += 40 * math.Sin(since*math.Pi/2)
		}
		log = append(log, measure.GyroRow{At: seconds(at), Rate: hal.RadiansPerSecond(rate * degree)})
	}
	return log
}

func TestAnyGyroIsRecoveredBetweenItsTurns(t *testing.T) {
	gyros := rapid.Custom(func(t *rapid.T) gyro {
		return gyro{draw(t, -20, 20), draw(t, 0.02, 1.5), draw(t, 100, 500)}
	})
	forAll(t, gyros, func(t *testing.T, g gyro, random *rand.Rand) {
		fit, err := measure.FitGyro(spoiled(g.log(int(30*g.rate), random), random))
		if err != nil {
			t.Fatal(err)
		}
		near(t, "the bias", float64(fit.Bias)/degree, g.bias, g.noise/10)
		near(t, "the noise", float64(fit.Noise)/degree/g.noise, 1, 0.1)
	})
}

var nominal = measure.Geometry{Left: 1e-4, Right: 1e-4, Width: 0.2}

// rover's figures are multiples of the nominal ones.
type rover struct {
	left, right, width float64
	headings           bool
}

// log weaves away from the origin, with 16-bit counters and a heading that wraps.
func (r rover) log(rows int, random *rand.Rand) (log []measure.OdometryRow) {
	x, y, heading := 3.0, -2.0, 2.0
	var left, right float64
	for i := range rows {
		// The counters have 16 bits, and wrap.
		leftCount, rightCount := float64(int16(int64(left))), float64(int16(int64(right)))
		row := measure.OdometryRow{Left: leftCount, Right: rightCount, Pose: hal.Pose{
			X: hal.Metres(x + 0.002*random.NormFloat64()), Y: hal.Metres(y + 0.002*random.NormFloat64()),
			Heading: hal.Radians(math.NaN()),
		}}
		if r.headings {
			row.Pose.Heading = hal.Radians(math.Remainder(heading, 2*math.Pi))
		}
		log = append(log, row)
		ahead, turn := 0.01, 0.04*math.Sin(float64(i)/40)
		x, y, heading = x+ahead*math.Cos(heading+turn/2), y+ahead*math.Sin(heading+turn/2), heading+turn
		left, right = left+(ahead-turn*0.1*r.width)/(1e-4*r.left), right+(ahead+turn*0.1*r.width)/(1e-4*r.right)
	}
	return log
}

func TestAnyGeometryIsRecovered(t *testing.T) {
	rovers := rapid.Custom(func(t *rapid.T) rover {
		size := draw(t, 0.8, 1.2)
		return rover{size, size * draw(t, 0.97, 1.03), draw(t, 0.8, 2.5), rapid.Bool().Draw(t, "")}
	})
	forAll(t, rovers, func(t *testing.T, r rover, random *rand.Rand) {
		fit, err := measure.FitOdometry(nominal, spoiled(r.log(800, random), random))
		if err != nil {
			t.Fatal(err)
		}
		near(t, "the left wheel", float64(fit.Left/nominal.Left)/r.left, 1, 0.01)
		near(t, "the right wheel", float64(fit.Right/nominal.Right)/r.right, 1, 0.01)
		near(t, "the width", float64(fit.Width/nominal.Width)/r.width, 1, 0.01)
	})
}

func edited[Row any](rows []Row, edit func(*Row)) measure.Log[Row] {
	for i := range rows {
		edit(&rows[i])
	}
	return measure.Log[Row]{Name: "log.csv", Rows: rows, FirstLine: 2, LastLine: 9}
}

func TestLogsThatCannotBeFittedSayWhy(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	ofMotor := func(edit func(*measure.MotorRow)) error {
		_, err := measure.FitMotor(edited(motor{0.5, 10, 0.1, 50}.log(1500, random), edit))
		return err
	}
	ofGyro := func(edit func(*measure.GyroRow)) error {
		_, err := measure.FitGyro(edited(gyro{1, 0.1, 100}.log(1000, random), edit))
		return err
	}
	ofRover := func(edit func(*measure.OdometryRow)) error {
		_, err := measure.FitOdometry(nominal, edited(rover{1, 1, 1, true}.log(300, random), edit))
		return err
	}
	for want, err := range map[string]error{
		"shows no motion": ofMotor(func(r *measure.MotorRow) { r.Position, r.Speed = 1, 0 }),
		"no motion: record": ofMotor(func(r *measure.MotorRow) {
			r.Position, r.Speed = 0, hal.MetresPerSecond(0.03*random.NormFloat64())
		}),
		"y is to the left of x, that": ofRover(func(r *measure.OdometryRow) { r.Pose.Y *= -1 }),
		"runs against its volts":      ofMotor(func(r *measure.MotorRow) { r.Volts *= -1 }),
		"the volts are 0":             ofMotor(func(r *measure.MotorRow) { r.Volts = 0 }),
		"check the units":             ofMotor(func(r *measure.MotorRow) { r.Position *= 100 }),
		"never changes":               ofGyro(func(r *measure.GyroRow) { r.Rate = 0 }),
		"is moving":                   ofGyro(func(r *measure.GyroRow) { r.Rate += 90 * degree }),
		"too short":                   ofGyro(func(r *measure.GyroRow) { r.At /= 100 }),
		"no motion":                   ofRover(func(r *measure.OdometryRow) { *r = measure.OdometryRow{} }),
		"the pose stays put":          ofRover(func(r *measure.OdometryRow) { r.Pose = hal.Pose{} }),
		"swap left and right":         ofRover(func(r *measure.OdometryRow) { r.Left, r.Right = r.Right, r.Left }),
		"farther than its ticks":      ofRover(func(r *measure.OdometryRow) { r.Pose.X *= 1000 }),
	} {
		if err == nil || !strings.HasPrefix(err.Error(), "log.csv:2-9: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want the place and %q", err, want)
		}
	}
}

// benchmarkFit reads and fits logs of three lengths. Time and memory are linear if ns/row holds and B/op grows tenfold.
func benchmarkFit[Row any](b *testing.B, format logfile.Format[Row], header string,
	made func(int, *rand.Rand) []Row, line func(Row) string, fit func(measure.Log[Row]) error,
) {
	b.Helper()
	for _, rows := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			var text strings.Builder
			text.WriteString(header)
			for _, row := range made(rows, rand.New(rand.NewPCG(1, 1))) {
				text.WriteString("\n" + line(row))
			}
			b.ReportAllocs()
			for b.Loop() {
				log, err := format.Read("log.csv", strings.NewReader(text.String()))
				if err == nil {
					err = fit(log)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
		})
	}
}

func BenchmarkFitMotor(b *testing.B) {
	benchmarkFit(b, logfile.Motor, "time_s,volts,position_m,velocity_mps", motor{0.5, 10, 0.1, 200}.log,
		func(r measure.MotorRow) string {
			return fmt.Sprintf("%.3f,%.3f,%.4f,%.4f", r.At.Seconds(), r.Volts, r.Position, r.Speed)
		},
		func(log measure.Log[measure.MotorRow]) error { _, err := measure.FitMotor(log); return err })
}

func BenchmarkFitGyro(b *testing.B) {
	benchmarkFit(b, logfile.Gyro, "time_s,gz_dps", gyro{1, 0.1, 200}.log,
		func(r measure.GyroRow) string { return fmt.Sprintf("%.3f,%.3f", r.At.Seconds(), r.Rate/degree) },
		func(log measure.Log[measure.GyroRow]) error { _, err := measure.FitGyro(log); return err })
}

func BenchmarkFitOdometry(b *testing.B) {
	benchmarkFit(b, logfile.Odometry, "left_ticks,right_ticks,x_m,y_m,heading_rad", rover{1.02, 1.01, 1.3, true}.log,
		func(r measure.OdometryRow) string {
			return fmt.Sprintf("%v,%v,%.4f,%.4f,%.4f", r.Left, r.Right, r.Pose.X, r.Pose.Y, r.Pose.Heading)
		},
		func(log measure.Log[measure.OdometryRow]) error {
			_, err := measure.FitOdometry(nominal, log)
			return err
		})
}
