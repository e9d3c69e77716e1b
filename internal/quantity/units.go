package quantity

import "math"

// A unit is worth times/per of the SI unit. Dividing last makes 23 cm the same float as 0.23 m.
type unit struct {
	symbol     string
	times, per float64
	aliases    string // other spellings, in lower case and separated by spaces
}

// A kind is what can be measured, and in which units.
type kind struct {
	name    string
	example string
	shown   []unit // used for printing as well as reading, smallest first
	others  []unit
}

type dimension interface{ kind() *kind }

type (
	length    struct{}
	angle     struct{}
	duration  struct{}
	speed     struct{}
	voltage   struct{}
	frequency struct{}
	fraction  struct{}
	size      struct{}
)

func (length) kind() *kind    { return &lengths }
func (angle) kind() *kind     { return &angles }
func (duration) kind() *kind  { return &durations }
func (speed) kind() *kind     { return &speeds }
func (voltage) kind() *kind   { return &voltages }
func (frequency) kind() *kind { return &frequencies }
func (fraction) kind() *kind  { return &fractions }
func (size) kind() *kind      { return &sizes }

var (
	lengths = kind{name: "length", example: "30 cm",
		shown: []unit{
			{"mm", 1, 1000, "millimetre millimetres millimeter millimeters"},
			{"cm", 1, 100, "centimetre centimetres centimeter centimeters"},
			{"m", 1, 1, "metre metres meter meters"},
		},
		others: []unit{{"in", 254, 10000, `inch inches " ″ ”`}, {"ft", 3048, 10000, "foot feet ' ′ ’"}},
	}
	angles = kind{name: "angle", example: "90 deg",
		// Many keyboards offer the ordinal or the ring where the degree sign is meant.
		shown:  []unit{{"°", math.Pi, 180, "deg degs degree degrees º ˚"}},
		others: []unit{{"rad", 1, 1, "radian radians"}, {"turn", 2 * math.Pi, 1, "turns rev"}},
	}
	durations = kind{name: "duration", example: "200 ms",
		shown: []unit{
			{"µs", 1, 1e6, "us μs microsecond microseconds"},
			{"ms", 1, 1000, "msec millisecond milliseconds"},
			{"s", 1, 1, "sec secs second seconds"},
			{"min", 60, 1, "m mins minute minutes"},
			{"h", 3600, 1, "hr hrs hour hours"},
		},
	}
	speeds = kind{name: "speed", example: "0.4 m/s",
		shown: []unit{{"m/s", 1, 1, "mps m/sec"}},
		others: []unit{
			{"cm/s", 1, 100, ""}, {"mm/s", 1, 1000, ""}, {"km/h", 1000, 3600, "kph kmh"},
			{"in/s", 254, 10000, ""}, {"ft/s", 3048, 10000, ""}, {"mph", 44704, 100000, ""},
		},
	}
	voltages = kind{name: "voltage", example: "7.4 V",
		shown: []unit{{"mV", 1, 1000, "millivolt millivolts"}, {"V", 1, 1, "volt volts"}},
	}
	frequencies = kind{name: "frequency", example: "25 MHz",
		shown: []unit{{"Hz", 1, 1, "hertz"}, {"kHz", 1000, 1, ""}, {"MHz", 1e6, 1, ""}},
	}
	fractions = kind{name: "percentage", example: "12%",
		shown: []unit{{"%", 1, 100, "percent pct"}},
	}
	sizes = kind{name: "size", example: "500 MB",
		shown:  []unit{{"B", 1, 1, "byte bytes"}, {"kB", 1e3, 1, ""}, {"MB", 1e6, 1, ""}, {"GB", 1e9, 1, ""}},
		others: []unit{{"KiB", 1 << 10, 1, ""}, {"MiB", 1 << 20, 1, ""}, {"GiB", 1 << 30, 1, ""}},
	}
)
