package pi

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/physic"

	"tankd/hal/internal/pins"
	"tankd/hal/internal/quadrature"
)

const needsPi = "this needs a Raspberry Pi; on any other computer use `--hal sim`, or a serial base"

// edgeQueue lasts 100 ms at 10,000 edges a second. The kernel's default would last 3 ms.
const edgeQueue = 1024

// header is the GPIO chip behind the 40 pins.
type header struct {
	GPIOChip
	host Host
}

// findHeader goes by the chip's label. Its number, and its lines' names, have changed between kernels.
func findHeader(host Host) (*header, error) {
	chips, err := host.GPIOChips()
	for _, chip := range chips {
		if strings.HasPrefix(chip.Label, "pinctrl-") {
			return &header{chip, host}, nil
		}
	}
	if err == nil {
		err = errors.New("no /dev/gpiochip is a Raspberry Pi's header")
	}
	return nil, explain(err, "gpio", needsPi)
}

// releasesOutputs says whether the kernel turns a line back into an input when its owner dies. A 64-bit kernel has
// the drivers of every Pi built in, and only the header's own takes the setting.
func (h *header) releasesOutputs() bool {
	module := "pinctrl_bcm2835"
	if h.Label == "pinctrl-rp1" {
		module = "pinctrl_rp1"
	}
	persists, err := fs.ReadFile(h.host.FS, "sys/module/"+module+"/parameters/persist_gpio_outputs")
	return err == nil && strings.TrimSpace(string(persists)) == "N"
}

func (h *header) request(r LineRequest) (Lines, error) {
	r.Chip = h.Name
	lines, err := h.host.RequestLines(r)
	if err != nil {
		err = fmt.Errorf("GPIO%v: %w", r.Offsets, err)
		return nil, explain(err, "gpio", "check that no overlay in config.txt uses the pin")
	}
	return lines, nil
}

// pin requests one line. An output starts low.
func (h *header) pin(number int, output bool) (*headerPin, error) {
	lines, err := h.request(LineRequest{Offsets: []int{number}, Output: output})
	if err != nil {
		return nil, err
	}
	label := pins.Label{Text: fmt.Sprintf("GPIO%d", number), Index: number}
	return &headerPin{Label: label, Lines: lines, output: output}, nil
}

// encoder requests A and B together, so that the kernel numbers their edges in one sequence.
func (h *header) encoder(ab [2]int, counter *quadrature.Counter) (Lines, error) {
	lines, err := h.request(LineRequest{Offsets: ab[:], OnEdge: counter.Add, Queue: edgeQueue})
	if err != nil {
		return nil, err
	}
	var levels [2]int
	if err := lines.Values(levels[:]); err != nil {
		return nil, errors.Join(err, lines.Close())
	}
	counter.Start(levels[0] != 0, levels[1] != 0)
	return lines, nil
}

// headerPin is a line as a gpio.PinIO whose direction is fixed.
type headerPin struct {
	pins.Label
	Lines
	output bool

	mu    sync.Mutex
	level [1]int
	stale bool // the last write failed, so level may not be the line's
}

func (p *headerPin) Out(level gpio.Level) error {
	value := 0
	if level {
		value = 1
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if value == p.level[0] && !p.stale {
		return nil
	}
	p.level[0] = value
	err := p.SetValues(p.level[:])
	p.stale = err != nil
	if p.stale {
		return fmt.Errorf("%s: %w", p, err)
	}
	return nil
}

// Read gives High for a line that cannot be read, which to a stop button means stop.
func (p *headerPin) Read() gpio.Level {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.Values(p.level[:]) != nil || p.level[0] != 0
}

// MayBeOn reports whether an output is high, or the write that would have lowered it failed.
func (p *headerPin) MayBeOn() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.level[0] != 0 || p.stale
}

func (p *headerPin) Halt() error {
	if !p.output {
		return nil
	}
	return p.Out(gpio.Low)
}

func (p *headerPin) Close() error { return errors.Join(p.Halt(), p.Lines.Close()) }

func (*headerPin) PWM(gpio.Duty, physic.Frequency) error { return errors.ErrUnsupported }
func (*headerPin) In(gpio.Pull, gpio.Edge) error         { return errors.ErrUnsupported }
func (*headerPin) WaitForEdge(time.Duration) bool        { return false }
func (*headerPin) Pull() gpio.Pull                       { return gpio.PullNoChange }
func (*headerPin) DefaultPull() gpio.Pull                { return gpio.PullNoChange }
