package quantity

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/pflag"
)

var kinds = []*kind{&lengths, &angles, &durations, &speeds, &voltages, &frequencies, &fractions, &sizes}

func TestReadsWhatPeopleType(t *testing.T) {
	for _, c := range []struct {
		kind    *kind
		text    string
		want    float64
		printed string
	}{
		{&lengths, "30cm", 0.3, "30 cm"},
		{&lengths, " 1.5 m ", 1.5, "1.5 m"},
		{&lengths, "0,5 m", 0.5, "50 cm"},
		{&lengths, "0,125m", 0.125, "12.5 cm"},
		{&lengths, "2 ft", 0.6096, "60.96 cm"},
		{&lengths, `12"`, 0.3048, "30.48 cm"},
		{&lengths, "−5\u00a0MM", -0.005, "-5 mm"},
		{&lengths, ".5 Metres", 0.5, "50 cm"},
		{&lengths, "0cm", 0, "0 m"},
		{&angles, "90°", math.Pi / 2, "90°"},
		{&angles, "-90deg", -math.Pi / 2, "-90°"},
		{&angles, "1 rad", 1, "57.3°"},
		{&durations, "200ms", 0.2, "200 ms"},
		{&durations, "5 min", 300, "5 min"},
		{&speeds, "40 cm / s", 0.4, "0.4 m/s"},
		{&voltages, "7.4v", 7.4, "7.4 V"},
		{&frequencies, "2e4 Hz", 20000, "20 kHz"},
		{&fractions, "12 %", 0.12, "12%"},
		{&sizes, "1 MiB", 1 << 20, "1.049 MB"},
	} {
		got, err := c.kind.parse(c.text)
		if err != nil || math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%q = %v, %v; want %v", c.text, got, err, c.want)
		}
		if printed := c.kind.format(got, 4); printed != c.printed {
			t.Errorf("%q prints as %q, want %q", c.text, printed, c.printed)
		}
	}
}

func TestRefusalsGiveTheRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"30":       "30 has no unit: add mm, cm, m, in or ft",
		"90°":      `"°" is not a unit of length`,
		"1,500 mm": "write 1500 or 1.500",
		"1.2.3 m":  "such as 30 cm",
		"1 500 mm": "not a unit of length",
		"":         "such as 30 cm",
		"NaN m":    "cannot read",
		"inf m":    "cannot read",
		"1e999 m":  "too large",
		"1e308 ft": "too large",
	} {
		l := Length(1)
		if err := l.Set(text); err == nil || !strings.Contains(err.Error(), want) || l != 1 {
			t.Errorf("Set(%q) gave %v, %v; want no change and %q", text, l, err, want)
		}
	}
}

func TestWorksAsFlagAndTOMLValue(t *testing.T) {
	var v struct {
		Turn Angle
		Wait Duration
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Var(&v.Turn, "turn", "")
	flags.Var(&v.Wait, "wait", "")
	if err := flags.Parse([]string{"--turn=90deg", "--wait=0.12s"}); err != nil {
		t.Fatal(err)
	}
	text, err := toml.Marshal(v)
	if want := "Turn = '90°'\nWait = '120 ms'\n"; err != nil || string(text) != want {
		t.Fatalf("TOML is %q, %v; want %q", text, err, want)
	}
	v.Wait = 0
	if err := toml.Unmarshal(text, &v); err != nil || v.Wait.Std() != 120*time.Millisecond {
		t.Errorf("read back %v, %v", v.Wait, err)
	}
	if l, err := Parse[Length]("23 cm"); l != 0.23 || err != nil {
		t.Errorf("Parse = %v, %v", float64(l), err)
	}
}

func FuzzWhatIsReadIsFiniteAndWrittenExactly(f *testing.F) {
	seeds := []string{"30cm", "0,5 m", "33.3°", "1e-9 s", "12.345678901234567%", "7.4V", "1.1 ft/s", "3 GiB"}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, k := range kinds {
			value, err := k.parse(text)
			if err != nil {
				continue
			}
			if math.IsNaN(value) || math.IsInf(value, 0) {
				t.Fatalf("%q read as %v", text, value)
			}
			if back, err := k.parse(k.exact(value)); err != nil || back != value {
				t.Fatalf("%q is %v, written %q, read back as %v, %v", text, value, k.exact(value), back, err)
			}
		}
	})
}
