// Package pins holds the descriptive half of periph's pin interfaces, which every pin in tankd shares.
package pins

// Label gives a pin the methods of pin.Pin, other than Halt. None of them touches the hardware.
type Label struct {
	Text  string
	Index int
}

func (l Label) String() string { return l.Text }

// Name implements pin.Pin.
func (l Label) Name() string { return l.Text }

// Number implements pin.Pin.
func (l Label) Number() int { return l.Index }

// Function implements pin.Pin, where it is deprecated.
func (Label) Function() string { return "" }
