package host_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"tankd/bots/sample"
	"tankd/internal/config"
	"tankd/internal/match/guest"
	"tankd/internal/match/host"
	"tankd/internal/match/protocol"
	"tankd/internal/remote/mqtt"
	"tankd/internal/testkit/mqtttest"
)

// BenchmarkTurn's operation is one tick in real time, through a real Mosquitto, with a connection for each seat.
func BenchmarkTurn(b *testing.B) {
	for _, delay := range []time.Duration{0, 50 * time.Millisecond} {
		for _, seats := range []int{2, 10, 30} {
			b.Run(fmt.Sprintf("%d-seats-%v", seats, delay), func(b *testing.B) {
				address := mqtttest.StartMosquitto(b, "allow_anonymous true", "set_tcp_nodelay true").Address
				if delay > 0 {
					address = mqtttest.SlowProxy(b, address, delay)
				}
				outcome := playThrough(b, protocol.Broker(mqtt.Endpoint{URL: "mqtt://" + address}, nil), seats)
				var all host.SeatStats
				for _, s := range outcome.Seats {
					all.Turns += s.Turns
					all.Missed += s.Missed
					all.Waited += s.Waited
					all.Longest = max(all.Longest, s.Longest)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(1000*all.Waited.Seconds()/float64(all.Turns-all.Missed), "mean-ms")
				b.ReportMetric(1000*all.Longest.Seconds(), "worst-ms")
				b.ReportMetric(100*float64(all.Missed)/float64(all.Turns), "%missed")
				b.ReportMetric(1000*outcome.Tick.Seconds(), "tick-ms")
			})
		}
	}
}

func playThrough(b *testing.B, network protocol.Network, seats int) host.Outcome {
	b.Helper()
	var guests sync.WaitGroup
	b.Cleanup(guests.Wait)
	quiet, all := func(string) {}, entries(sample.All()...)
	for i := range seats {
		guests.Go(func() {
			// The host's outcome shows whatever goes wrong.
			_, _ = guest.Play(b.Context(), guest.Options{
				Network: network, Match: "bench", Name: fmt.Sprint("s", i), Entry: all[i%len(all)], Note: quiet,
			})
		})
	}
	outcome, err := host.Run(b.Context(), host.Options{
		Network: network, Match: "bench", Config: config.Default(), Seats: seats, Ticks: b.N, Speed: 1, Note: quiet,
	})
	if err != nil {
		b.Fatal(err)
	}
	return outcome
}
