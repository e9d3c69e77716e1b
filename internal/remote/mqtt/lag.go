package mqtt

import "sync/atomic"

const (
	// MaxLag is the number of messages that may wait for a link. By default, Mosquitto drops any beyond it.
	MaxLag = 1000
	// probeEvery is the number of incoming messages after which a link measures how many are waiting.
	probeEvery = 100
)

// A lagMeter counts the messages that wait between the broker and the link, wherever that is. It asks the broker a
// question, whose answer has to come behind them all.
type lagMeter struct {
	// probe returns when the broker has answered, or the connection has ended.
	probe    func()
	onBehind func()

	probing    atomic.Bool
	sinceProbe int
}

// count is called for each incoming message, by one goroutine, which it never keeps waiting.
func (m *lagMeter) count() {
	m.sinceProbe++
	probing := m.probing.Load()
	switch {
	case probing && m.sinceProbe%MaxLag == 0:
		m.onBehind()
	case !probing && m.sinceProbe >= probeEvery:
		m.sinceProbe = 0
		m.probing.Store(true)
		go func() {
			m.probe()
			m.probing.Store(false)
		}()
	}
}
