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

// Parse reads and checks a message, of which nothing is trusted. Even with an error it returns what it can of the header.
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

// demands collects the first thing that is wrong with a message.
type demands struct{ err error }

func (d *demands) that(holds bool, complaint string) {
	if !holds && d.err == nil {
		d.err = errors.New(complaint)
	}
}

func (d *demands) within(key string, low, high float64, values ...float64) {
	for _, x := range values {
		if !(x >= low && x <= high) && d.err == nil {
			d.err = fmt.Errorf("%s must be from %g to %g, not %g", key, low, high, x)
		}
	}
}

func (d *demands) pose(key string, p *Pose) {
	if p != nil {
		d.within(key, -farthest, farthest, p.X, p.Y, p.Heading)
	}
}

func (a *Announcement) check() error {
	var d demands
	d.that(IsName(a.Host), "host must be 1 to 64 letters, digits, - and _")
	d.that(a.Phase != Over || a.Result != nil, "a match that is over needs a result")
	return d.err
}

func (c *Call) check() error {
	var d demands
	d.that(c.Terms == nil && c.Place == nil || c.Plan == nil && c.Turn == nil, "terms and place come alone")
	d.pose("place", c.Place)
	if t := c.Terms; t != nil {
		d.within("a side of the floor", 0.5, 200, t.FloorWidth, t.FloorHeight)
		d.within("a side of the field", 100, 5000, t.Width, t.Height)
		d.within("unit_m", 1e-5, 2, t.Unit)
		d.within("tick_s", 0, 10, t.Tick)
	}
	if p := c.Plan; p != nil {
		// Twice what the rules allow, so that no message can make a tank bolt.
		const longestStep = 16
		d.pose("from", &p.From)
		d.pose("to", &p.To)
		d.within("a plan's length", 0, longestStep, math.Hypot(p.To.X-p.From.X, p.To.Y-p.From.Y))
		d.within("impact", 0, longestStep, p.Impact)
		d.within("gun", -math.Pi, math.Pi, p.Gun)
	}
	d.within("the number of others", 0, arena.MaxEntrants, float64(len(c.Others)))
	for _, o := range c.Others {
		d.pose("another's pose", &o.Pose)
		d.within("another's size", 0, farthest, o.Length, o.Width)
	}
	return d.err
}

func (m *Message) check() error {
	var d demands
	d.that(IsName(m.Guest), "guest must be 1 to 64 letters, digits, - and _")
	d.that(len(m.Fault) <= MaxText, "fault is too long")
	if h := m.Hello; h != nil {
		d.that(validBot.MatchString(h.Bot), "bot must be 1 to 200 visible ASCII characters")
		if t := h.Tank; t != nil {
			d.within("length_m and width_m", 0.03, 2, t.Length, t.Width)
			d.within("stopping_s", 0, 10, t.Stopping)
			d.within("a side of the floor", 0.5, 200, t.FloorWidth, t.FloorHeight)
			d.within("margin_m", 0, 20, t.Margin)
		}
	}
	if n := m.Needs; n != nil {
		d.within("tick_s", 0.01, 10, n.Tick)
		d.within("allowance", 0, 1e7, n.Allowance)
	}
	if b := m.Body; b != nil {
		d.pose("pose", &b.Pose)
		d.pose("truth", b.Truth)
		d.within("uncertainty, leash and leash_angle", 0, farthest, b.Uncertainty, b.Leash, b.LeashAngle)
	}
	d.within("the number of shapes", 0, MaxShapes, float64(len(m.Shapes)))
	for _, s := range m.Shapes {
		d.that(slices.Contains([]string{"line", "circle", "point"}, s.Kind) && s.Radius >= 0, "a shape is a line, a circle or a point")
	}
	return d.err
}
