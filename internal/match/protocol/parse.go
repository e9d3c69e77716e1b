package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"tankd/arena"
)

// The limits of a message.
const (
	MaxSize   = 64 << 10
	MaxShapes = 200
	// MaxText is the length of a fault or a reason.
	MaxText = 500
	// farthest is beyond any floor, in game units.
	farthest = 1e5
)

var (
	validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)
	validBot  = regexp.MustCompile(`^[[:graph:]]{1,200}$`)
)

// IsName reports whether text can name a match, a seat or a process.
func IsName(text string) bool { return validName.MatchString(text) }

// VersionError is the version of a message that is not of ours.
type VersionError int

func (e VersionError) Error() string {
	return fmt.Sprintf("version %d of the seat protocol is not version %d", int(e), Version)
}

// Encode returns a message's JSON. It fails on a number that is not finite.
func Encode[T Announcement | Call | Message](message T) ([]byte, error) { return json.Marshal(message) }

// Parse reads and checks a message, of which nothing is trusted.
// Even with an error it returns what it can of the header.
func Parse[T Announcement | Call | Message, P interface {
	*T
	header() *Header
	check() error
}](payload []byte) (T, error) {
	var message T
	if len(payload) > MaxSize {
		return message, fmt.Errorf("a message is %d bytes at most", MaxSize)
	}
	err := json.Unmarshal(payload, &message)
	header := P(&message).header()
	switch {
	case err != nil && !errors.As(err, new(*json.UnmarshalTypeError)):
		return message, fmt.Errorf("not JSON: %w", err)
	case header.Protocol != Version:
		return message, VersionError(header.Protocol)
	case err != nil:
		return message, fmt.Errorf("%.200w", err)
	}
	return message, P(&message).check()
}

func (h *Header) header() *Header { return h }

// validator collects the first thing that is wrong with a message.
type validator struct{ err error }

func (v *validator) require(holds bool, complaint string) {
	if !holds && v.err == nil {
		v.err = errors.New(complaint)
	}
}

func (v *validator) within(key string, low, high float64, values ...float64) {
	for _, x := range values {
		inRange := x >= low && x <= high // which NaN is not
		if !inRange && v.err == nil {
			v.err = fmt.Errorf("%s must be from %g to %g, not %g", key, low, high, x)
		}
	}
}

func (v *validator) pose(key string, p *Pose) {
	if p != nil {
		v.within(key, -farthest, farthest, p.X, p.Y, p.Heading)
	}
}

func (a *Announcement) check() error {
	var v validator
	v.require(IsName(a.Host), "host must be 1 to 64 letters, digits, - and _")
	v.require(a.Phase != Over || a.Result != nil, "a match that is over needs a result")
	return v.err
}

func (c *Call) check() error {
	var v validator
	prepares := c.Terms != nil || c.Place != nil
	plays := c.Plan != nil || c.Turn != nil
	v.require(!prepares || !plays, "terms and place come alone")
	v.pose("place", c.Place)
	if t := c.Terms; t != nil {
		v.within("a side of the floor", 0.5, 200, t.FloorWidth, t.FloorHeight)
		v.within("a side of the field", 100, 5000, t.Width, t.Height)
		v.within("unit_m", 1e-5, 2, t.Unit)
		v.within("tick_s", 0, 10, t.Tick)
	}
	if p := c.Plan; p != nil {
		// Twice what the rules allow, so that no message can make a tank bolt.
		const longestStep = 16
		v.pose("from", &p.From)
		v.pose("to", &p.To)
		v.within("a plan's length", 0, longestStep, math.Hypot(p.To.X-p.From.X, p.To.Y-p.From.Y))
		v.within("impact", 0, longestStep, p.Impact)
		v.within("gun", -math.Pi, math.Pi, p.Gun)
	}
	v.within("the number of others", 0, arena.MaxEntrants, float64(len(c.Others)))
	for _, o := range c.Others {
		v.pose("another's pose", &o.Pose)
		v.within("another's size", 0, farthest, o.Length, o.Width)
	}
	return v.err
}

func (m *Message) check() error {
	var v validator
	v.require(IsName(m.Guest), "guest must be 1 to 64 letters, digits, - and _")
	v.require(len(m.Fault) <= MaxText, "fault is too long")
	if h := m.Hello; h != nil {
		v.require(validBot.MatchString(h.Bot), "bot must be 1 to 200 visible ASCII characters")
		if t := h.Tank; t != nil {
			v.within("length_m and width_m", 0.03, 2, t.Length, t.Width)
			v.within("stopping_s", 0, 10, t.Stopping)
			v.within("a side of the floor", 0.5, 200, t.FloorWidth, t.FloorHeight)
			v.within("margin_m", 0, 20, t.Margin)
		}
	}
	if n := m.Needs; n != nil {
		v.within("tick_s", 0.01, 10, n.Tick)
		v.within("allowance", 0, 1e7, n.Allowance)
	}
	if b := m.Body; b != nil {
		v.pose("pose", &b.Pose)
		v.pose("truth", b.Truth)
		v.within("uncertainty, leash and leash_angle", 0, farthest, b.Uncertainty, b.Leash, b.LeashAngle)
	}
	v.within("the number of shapes", 0, MaxShapes, float64(len(m.Shapes)))
	for _, s := range m.Shapes {
		known := slices.Contains([]string{"line", "circle", "point"}, s.Kind)
		v.require(known && s.Radius >= 0, "a shape is a line, a circle or a point")
	}
	return v.err
}
