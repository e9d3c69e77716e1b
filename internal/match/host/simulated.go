package host

import (
	"context"
	"fmt"
	"sync"

	"tankd/internal/match/guest"
	"tankd/internal/match/protocol"
	"tankd/internal/tank/rig"
)

// seatSimulated turns the host's own bots into seats, each with a simulated tank, as if they had joined.
// The function that it returns ends them.
func (h *host) seatSimulated(network protocol.Network) (end func()) {
	// They leave when the host tells them, and so do not report a stop as a fault of their own.
	ctx, cancel := context.WithCancel(context.WithoutCancel(h.ctx))
	var seats sync.WaitGroup
	for i, entry := range h.Against {
		seat := guest.Options{
			Network: network, Match: h.Match, Name: fmt.Sprintf("sim-%02d", i+1), Entry: entry, Note: func(string) {},
			Tank: guest.Simulated(rig.Simulated(h.Config, *h.Simulation)),
		}
		seats.Go(func() {
			if _, err := guest.Play(ctx, seat); err != nil {
				h.abandon(fmt.Errorf("%s: %w", seat.Name, err))
			}
		})
	}
	h.Seats, h.Against = h.Seats+len(h.Against), nil
	return func() {
		cancel()
		seats.Wait()
	}
}
