package mqtttest

import (
	"math/rand/v2"
	"net"
	"sync"
	"testing"
	"time"
)

// SlowProxy returns the address of a proxy to a broker that the test has started. It holds back all that passes, in
// each direction, by from half to one and a half times the delay, and keeps its order.
func SlowProxy(tb testing.TB, broker string, delay time.Duration) string {
	tb.Helper()
	listener := Listen(tb)
	var running sync.WaitGroup
	running.Go(func() {
		for seed := uint64(0); ; seed += 2 {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", broker)
			if err != nil {
				_ = client.Close()
				continue
			}
			running.Go(func() { relay(client, server, delay, seed) })
			running.Go(func() { relay(server, client, delay, seed+1) })
			running.Go(func() {
				<-tb.Context().Done()
				_ = client.Close()
				_ = server.Close()
			})
		}
	})
	tb.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})
	return listener.Addr().String()
}

func relay(from, to net.Conn, delay time.Duration, seed uint64) {
	type chunk struct {
		data []byte
		due  time.Time
	}
	chunks := make(chan chunk, 1024)
	jitter := rand.New(rand.NewPCG(seed, 0))
	go func() {
		defer close(chunks)
		for {
			data := make([]byte, 8<<10)
			n, err := from.Read(data)
			if err != nil {
				return
			}
			chunks <- chunk{data[:n], time.Now().Add(time.Duration(float64(delay) * (0.5 + jitter.Float64())))}
		}
	}()
	for p := range chunks {
		time.Sleep(time.Until(p.due))
		_, _ = to.Write(p.data) // the other relay sees the same failure
	}
	_ = to.Close()
}
