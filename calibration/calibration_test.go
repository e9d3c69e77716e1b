package calibration_test

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"tankd/calibration"
	"tankd/control"
)

// version1 is a file as the first release wrote it. It must never be edited.
func version1(tb testing.TB) (text string, c calibration.Calibration) {
	tb.Helper()
	data, err := os.ReadFile("testdata/version1.json")
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return string(data), c
}

var roughly = cmp.Comparer(func(a, b calibration.Calibration) bool {
	rates := func(c calibration.Calibration) []float64 { return []float64{float64(c.GyroBias), float64(c.GyroNoise)} }
	same := cmp.Equal(rates(a), rates(b), cmpopts.EquateApprox(1e-12, 1e-15)) && a.Made.Equal(b.Made)
	a.GyroBias, a.GyroNoise, a.Made = b.GyroBias, b.GyroNoise, b.Made
	return same && a == b
})

func TestVersion1OpensWhole(t *testing.T) {
	const degree = math.Pi / 180
	want := calibration.Calibration{
		Made: time.Date(2026, 12, 25, 20, 30, 36, 0, time.UTC), Floor: "carpet",
		Model: control.Model{
			Left: control.Track{
				Forward:  control.Motor{DeadBand: 1.1072, KS: 0.8547, KV: 28.429, KA: 7.9346},
				Back:     control.Motor{DeadBand: 1.0668, KS: 0.83324, KV: 27.757, KA: 7.7078},
				PerCount: 0.00012223,
			},
			Right: control.Track{
				Forward:  control.Motor{DeadBand: 1.0365, KS: 0.79506, KV: 25.947, KA: 7.2027},
				Back:     control.Motor{DeadBand: 1.0303, KS: 0.7932, KV: 25.491, KA: 7.1078},
				PerCount: 0.00012233,
			},
			Scrub: 1.9224, Width: 0.44984, GyroScale: 1.0128, Supply: 7.3968, Delay: 7 * time.Millisecond,
			Doubt: control.Doubt{Distance: 0.00304, Turn: 0.0014017, Motors: 0.05},
		},
		GyroBias: 9.1302 * degree, GyroNoise: 0.12575 * degree, Resting: 7.556, Sag: 0.10074,
	}
	_, got := version1(t)
	if diff := cmp.Diff(want, got, roughly); diff != "" {
		t.Error(diff)
	}
	if speed := got.TopSpeed(); math.Abs(float64(speed)-0.230) > 0.001 {
		t.Errorf("the top speed is %v, want the left track's 0.230", speed)
	}
}

func TestADamagedFileIsRefusedByItsKey(t *testing.T) {
	text, good := version1(t)
	for _, c := range []struct{ old, new, want string }{
		{`"version": 1`, `"version": 2`, "newer tankd"},
		{`"version": 1,`, ``, "not a calibration"},
		{`"scrub_v"`, `"scrub"`, `unknown field "scrub"`},
		{`"kv": 25.947`, `"kv": 0`, "right.forward.kv is 0"},
		{`"kv": 25.947`, `"kv": "fast"`, "right.forward.kv"},
		{`"scale": 1.0128`, `"scale": -1`, "gyro.scale is -1"},
		{`"track_width_m": 0.44984,`, ``, "track_width_m is 0"},
		{`"delay_s": 0.007`, `"delay_s": 1e300`, "delay_s"},
		{`0.00012233`, `0`, "right.metres_per_count"},
	} {
		got := good
		err := json.Unmarshal([]byte(strings.Replace(text, c.old, c.new, 1)), &got)
		if err == nil || !strings.Contains(err.Error(), c.want) || got != good {
			t.Errorf("with %s: got %v, want %q and no change", c.new, err, c.want)
		}
	}
}

func TestFewerSensorsMeanMoreDoubt(t *testing.T) {
	_, c := version1(t)
	all := c.ModelFor(control.Setup{Encoders: true, Battery: true})
	blind, bare := c.ModelFor(control.Setup{Battery: true}), c.ModelFor(control.Setup{})
	if all != c.Model || blind.Doubt.Distance <= all.Doubt.Distance || bare.Doubt.Distance <= blind.Doubt.Distance {
		t.Errorf("the doubts are %+v, %+v and %+v", all.Doubt, blind.Doubt, bare.Doubt)
	}
}

// Whatever opens can be saved again unchanged, and planned with.
func FuzzFile(f *testing.F) {
	text, _ := version1(f)
	f.Add([]byte(text))
	f.Add([]byte(`{"version":1}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var c, again calibration.Calibration
		if c.UnmarshalJSON(data) != nil {
			return
		}
		saved, err := json.Marshal(c)
		if err == nil {
			err = json.Unmarshal(saved, &again)
		}
		if err != nil || !cmp.Equal(c, again, roughly) {
			t.Errorf("%v: %+v became %+v", err, c, again)
		}
		if !(c.TopSpeed() > 0) {
			t.Errorf("%+v cannot move", c)
		}
	})
}
