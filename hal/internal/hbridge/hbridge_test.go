package hbridge

import (
	"errors"
	"strings"
	"testing"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/physic"

	"tankd/hal/internal/pins"
)

// loggedPin notes each change of its state.
type loggedPin struct {
	pins.Label
	log    *[]string
	state  string
	broken bool
}

func (p *loggedPin) set(state string) error {
	if p.broken {
		return errors.New("broken")
	}
	if state != p.state {
		p.state, *p.log = state, append(*p.log, p.Text+"="+state)
	}
	return nil
}

func (p *loggedPin) Halt() error                               { return nil }
func (p *loggedPin) Out(l gpio.Level) error                    { return p.set(l.String()) }
func (p *loggedPin) PWM(d gpio.Duty, _ physic.Frequency) error { return p.set(d.String()) }

func TestPinsChangeInASafeOrder(t *testing.T) {
	var log []string
	pin := func(name string) *loggedPin { return &loggedPin{Label: pins.Label{Text: name}, log: &log} }
	expect := func(err error, fails bool, want string) {
		t.Helper()
		if got := strings.Join(log, " "); got != want || (err != nil) != fails {
			t.Errorf("error %v\n got %s\nwant %s", err, got, want)
		}
		log = nil
	}
	rightPWM := pin("b")
	b, err := New(Motor{pin("a"), pin("a1"), pin("a2")}, Motor{rightPWM, pin("b1"), pin("b2")}, pin("on"))
	expect(err, false, "on=Low a=0% b=0% a1=Low a2=Low b1=Low b2=Low")
	expect(b.Drive(0.5, -0.25), false, "a1=High a=50% b2=High b=25% on=High")
	expect(b.Drive(-0.5, 0), false, "a=0% a1=Low a2=High a=50% b=0%")
	rightPWM.broken = true
	expect(b.Drive(-0.5, -1), true, "on=Low a=0% a2=Low b2=Low")
}
