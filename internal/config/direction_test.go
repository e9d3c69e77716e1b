package config

import "testing"

func FuzzDirection(f *testing.F) {
	for _, text := range []string{"+z", " -Y ", "x", "0 0.5 0.87", "0, -0.6, 0.8", "0 0 0", "1 2 3", "up", "nan 0 1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var read, again Direction
		if read.UnmarshalText([]byte(text)) != nil {
			return
		}
		if err := again.UnmarshalText([]byte(read.String())); err != nil || again != read || read == (Direction{}) {
			t.Errorf("%q gave %v, and then %v, %v", text, read, again, err)
		}
	})
}
