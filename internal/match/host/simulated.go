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
func (ref *referee) seatSimulated(network protocol.Network) (end func()) {
	// They leave when the host tells them, and so do not report a stop as a fault of their own.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ref.ctx))
	var seats sync.WaitGroup
	for i, entry := range ref.Against {
		seat := guest.Options{
			Network: network, Match: ref.Match, Name: fmt.Sprintf("sim-%02d", i+1), Entry: entry, Note: func(string) {},
			Tank: guest.NewVehicle(rig.Simulated(ref.Config, *ref.Simulation), nil),
		}
		seats.Go(func() {
			if _, err := guest.Play(ctx, seat); err != nil {
				ref.abandon(fmt.Errorf("%s: %w", seat.Name, err))
			}
		})
	}
	ref.Seats, ref.Against = ref.Seats+len(ref.Against), nil
	return func() {
		cancel()
		seats.Wait()
	}
}
