package pi

import (
	"errors"
	"slices"

	"github.com/warthog618/go-gpiocdev"
)

func localChips() ([]GPIOChip, error) {
	var chips []GPIOChip
	var failures error
	for _, name := range gpiocdev.Chips() {
		chip, err := gpiocdev.NewChip(name)
		if err == nil {
			chips = append(chips, GPIOChip{Name: name, Label: chip.Label})
			err = chip.Close()
		}
		failures = errors.Join(failures, err)
	}
	return chips, failures
}

// requestLocalLines goes through the character device, so that the kernel knows the lines are in use and can release
// them when the process dies. periph's own pins write the registers behind its back.
func requestLocalLines(r LineRequest) (Lines, error) {
	options := []gpiocdev.LineReqOption{gpiocdev.WithConsumer("tankd")}
	if r.Output {
		options = append(options, gpiocdev.AsOutput(make([]int, len(r.Offsets))...))
	} else {
		options = append(options, gpiocdev.AsInput, gpiocdev.WithPullUp)
	}
	if r.OnEdge != nil {
		options = append(options, gpiocdev.WithBothEdges, gpiocdev.WithEventBufferSize(r.Queue),
			gpiocdev.WithEventHandler(func(e gpiocdev.LineEvent) {
				r.OnEdge(Edge{
					Channel: slices.Index(r.Offsets, e.Offset), Rising: e.Type == gpiocdev.LineEventRisingEdge,
					Sequence: e.Seqno, At: e.Timestamp,
				})
			}))
	}
	lines, err := gpiocdev.RequestLines(r.Chip, r.Offsets, options...)
	if err != nil {
		return nil, err
	}
	return lines, nil
}
