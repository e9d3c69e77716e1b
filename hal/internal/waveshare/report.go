package waveshare

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
)

const (
	typeFeedback = 1001
	typeIMU      = 1002 // the general firmware's answer to T:126
)

// report is one line from the base. The two firmwares fill in different keys.
type report struct {
	Type  number `json:"T"`
	Left  number `json:"L"`
	Right number `json:"R"`
	Volts number `json:"v"`

	OdometerLeft  number `json:"odl"`
	OdometerRight number `json:"odr"`

	Roll  number `json:"r"`
	Pitch number `json:"p"`
	Yaw   number `json:"y"`

	AX number `json:"ax"`
	AY number `json:"ay"`
	AZ number `json:"az"`
	GX number `json:"gx"`
	GY number `json:"gy"`
	GZ number `json:"gz"`

	// Arm is a joint of a robot arm. With it, AX, AY and AZ are the position of the arm's hand.
	Arm number `json:"ab"`
}

// number is a value that the base may leave out, quote, or give as "null".
type number struct {
	value float64
	given bool
}

// largest is beyond anything that a base measures, and keeps sums of garbled values finite.
const largest = 1e9

func (n *number) UnmarshalJSON(text []byte) error {
	if value, err := strconv.ParseFloat(string(bytes.Trim(text, `"`)), 64); err == nil && math.Abs(value) < largest {
		*n = number{value, true}
	}
	return nil
}

// decode reads a report, after whatever noise began the line. Boot text, echoes and other types are not reports.
func decode(line []byte) (r report, ok bool) {
	start := bytes.LastIndexByte(line, '{')
	if start < 0 || json.Unmarshal(line[start:], &r) != nil {
		return r, false
	}
	return r, r.Type.value == typeFeedback || r.Type.value == typeIMU
}

// fromROS tells the firmwares apart: only the ROS one has odometers.
func (r *report) fromROS() bool { return r.OdometerLeft.given }
