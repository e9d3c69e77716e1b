package waveshare

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tankd/internal/testkit/need"
)

func newSensors() *sensors {
	s := new(sensors)
	s.imu.Up = [3]float64{0, 0, 1}
	return s
}

// feed gives the sensors a line every 50 ms, and returns how many were reports.
func feed(s *sensors, text []byte) (reports int) {
	for line := range bytes.Lines(text) {
		if r, ok := decode(line); ok {
			reports++
			s.add(max(s.feedback.last, s.imu.reports.last)+slowestPeriod, &r)
		}
	}
	return reports
}

func capture(t *testing.T, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(need.Data(t, "hardware/captures/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
}

func TestDecodesARealBaseAtRestAndSkipsRealGarbage(t *testing.T) {
	s := newSensors()
	if n := feed(s, capture(t, "waveshare-garbled.txt")); n != 0 {
		t.Errorf("%d reports in garbage", n)
	}
	if n := feed(s, capture(t, "waveshare-ros-feedback.jsonl")); n != 5 || !s.ros {
		t.Fatalf("%d reports; ROS: %v", n, s.ros)
	}
	r := s.imu.Rotation
	moved, badTilt := s.travel.Left != 0 || s.travel.Right != 0, r.Tilt < degree || r.Tilt > 3*degree
	rateOff, turnOff := math.Abs(float64(r.Rate)/degree+6/16.4), math.Abs(float64(r.Turned)/degree+30.5/16.4*0.05)
	if s.supply.Voltage != 11.22 || moved || badTilt || rateOff > 1e-9 || turnOff > 1e-9 {
		t.Errorf("%+v %+v %+v", s.supply, s.travel, r)
	}
}

// These lines are synthetic: no capture of the general firmware is known.
func TestReadsTheGeneralFirmware(t *testing.T) {
	s := newSensors()
	n := feed(s, []byte(`Initialize 12V Serial Bus Servo ctrl.
{"T":131,"cmd":1}
{"T":1005,"id":2,"status":0}
`+"\xff\x00"+`{"T":1001,"L":0,"R":0,"r":0,"p":60,"y":179,"temp":50,"v":11.9}
{"T": 1001, "L": 0, "R": 0, "r": 0, "p": 60, "y": "null", "v": 11.9, "extra": [1]}
{"T":1001,"L":0,"R":0,"r":0,"p":60,"v":11.9}
{"T":1001,"L":0,"R":0,"r":0,"p":60,"y":"-178","v":11.8}
`))
	r := s.imu.Rotation
	turnOff, tiltOff := math.Abs(float64(r.Turned)/degree-(3-yawJitter)), math.Abs(float64(r.Tilt)/degree-60)
	if n != 4 || s.ros || s.supply.Voltage != 11.8 || turnOff > 1e-9 || tiltOff > 1e-9 {
		t.Errorf("%d reports: %+v %+v", n, s.supply, r)
	}
	feed(s, []byte(`{"T":1002,"r":0,"p":0,"y":50,"ax":0,"ay":0,"az":1000,"gx":0,"gy":0,"gz":20}
{"T":1001,"L":0,"R":0,"r":0,"p":0,"y":-170,"v":11.8}
`))
	r = s.imu.Rotation
	if math.Abs(float64(r.Rate)/degree-20) > 1e-9 || math.Abs(float64(r.Turned)/degree-(3-yawJitter)) > 1e-9 {
		t.Errorf("the gyro's rate should have replaced the yaw: %+v", r)
	}
}

func TestAnIMUWithoutNoiseIsNotFrozen(t *testing.T) {
	s := newSensors()
	feed(s, bytes.Repeat([]byte(`{"T":1001,"L":0,"R":0,"az":8192,"gz":3,"odl":0,"odr":0,"v":1200}`+"\n"), 20))
	if s.imu.Rotation.At != s.travel.At {
		t.Errorf("%+v", s.imu.Rotation)
	}
}

func TestOdometersFallingToZeroAreARestart(t *testing.T) {
	s := newSensors()
	for i, line := range []string{
		`"odl":-250,"odr":90`, `"odl":-250,"odr":9000`, `"odl":-250,"odr":90`, `"odl":0,"odr":0`, `"odl":0,"odr":0`,
	} {
		r, _ := decode([]byte(`{"T":1001,"L":0,"R":0,` + line + `}`))
		restarted := s.add(time.Duration(i)*slowestPeriod, &r)
		if restarted != (i == 3) || s.travel.Left != 0 || s.travel.Right != 0 {
			t.Errorf("after %s: restarted %v, %+v", line, restarted, s.travel)
		}
	}
}

func FuzzReports(f *testing.F) {
	f.Add([]byte(`{"T":1001,"L":0.1,"R":"NaN","az":1e308,"gz":-5,"odl":3,"odr":0,"v":1122}` + "\n" +
		`{"T":1001,"odl":-1e8}`))
	f.Add([]byte(`{"T":1002,"gz":1,"y":"null"}` + "\n" + `{"T":1001,"y":1e-320,"r":"Inf"}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		s := newSensors()
		n := feed(s, text)
		r := s.imu.Rotation
		sum := float64(r.Rate) + float64(r.Turned+r.Tilt) + float64(s.supply.Voltage)
		if math.IsNaN(sum) || math.IsInf(sum, 0) || math.Abs(s.tracks[0].mean[distance]) > 0.25*float64(n) {
			t.Errorf("%+v %+v %+v", r, s.supply, s.travel)
		}
	})
}

type clock struct{ start time.Time }

func (c clock) Now() time.Duration { return time.Since(c.start) }

// openRepeater opens a base that repeats a line every 50 ms. It returns a count of the orders that contained some text.
func openRepeater(t *testing.T, line string) (*Base, func(string) int, error) {
	t.Helper()
	near, far := net.Pipe()
	var mu sync.Mutex
	var heard strings.Builder
	var both sync.WaitGroup
	both.Go(func() {
		lines := bufio.NewScanner(far)
		for lines.Scan() {
			mu.Lock()
			heard.Write(lines.Bytes())
			mu.Unlock()
		}
	})
	both.Go(func() {
		for err := error(nil); err == nil; time.Sleep(slowestPeriod) {
			_, err = io.WriteString(far, line)
		}
	})
	t.Cleanup(both.Wait)
	base, err := Open(near, clock{time.Now()}, Options{Chassis: 3, Up: [3]float64{0, 0, 1}})
	return base, func(text string) int {
		synctest.Wait()
		mu.Lock()
		defer mu.Unlock()
		return strings.Count(heard.String(), text)
	}, err
}

func TestSettingsAreRepeatedButPowerAndFlashWritesAreNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const report = `{"T":1001,"L":0,"R":0,"gz":0,"odl":0,"odr":0,"v":1200}` + "\r\n"
		base, count, err := openRepeater(t, strings.Repeat("noise", 1000)+"\n"+report)
		if err != nil {
			t.Fatal(err)
		}
		defer base.Close()
		if err := base.Drive(0.5, -1); err != nil || base.Traits().ReportPeriod != slowestPeriod {
			t.Fatalf("error %v, period %v", err, base.Traits().ReportPeriod)
		}
		time.Sleep(10 * time.Second)
		power, flash := count(`{"T":11,"L":128,"R":-255}`), count(`"T":900`)
		heartbeat := count(`{"T":136,"cmd":300}`)
		if power != 1 || flash != 1 || heartbeat < 10 {
			t.Errorf("%d orders for power, %d writes to flash, %d heartbeat settings", power, flash, heartbeat)
		}
	})
}

func TestReportsThatPileUpKeepTheirOwnTimes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &Base{clock: clock{time.Now()}, wake: make(chan struct{}, 1)}
		const line = `{"T":1001,"L":0,"R":0,"odl":0,"odr":0,"v":1200}` + "\r\n"
		time.Sleep(time.Second)
		_ = b.read(strings.NewReader(strings.Repeat(line, 10))) // it ends with the text
		newest := time.Second - time.Duration(len(line))*byteTime
		oldest := newest - 9*rosPeriod
		if b.sensors.travel.At != newest || b.firstReport != oldest || b.sensors.feedback.median() != rosPeriod {
			t.Errorf("from %v to %v, every %v", b.firstReport, b.sensors.travel.At, b.sensors.feedback.median())
		}
	})
}

func TestOpenSaysWhatItHeardInPlaceOfABase(t *testing.T) {
	for line, want := range map[string]string{
		"\x00":              "nothing came",
		"login:\n":          "none was a base's report",
		`{"T":1001}` + "\n": "no steady gyro",
	} {
		synctest.Test(t, func(t *testing.T) {
			if _, _, err := openRepeater(t, line); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("after %q: %v", line, err)
			}
		})
	}
}
