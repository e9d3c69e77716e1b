package broker

const (
	// maxRetained bytes may be kept. Small messages, such as a tank's status, have a reserve beyond that.
	maxRetained  = 16 << 20
	smallReserve = 1 << 20
	// smallMessage is also the least that any is counted as, so one small message can always replace another.
	smallMessage = 1 << 10
)

// retained holds the last retained message of each topic.
type retained struct {
	messages map[string]message
	used     int
}

func roomFor(m message) int { return max(m.size(), smallMessage) }

// keep replaces a topic's message, which an empty one deletes. If there is no room it reports false, and the topic
// then has none, since the old one is no longer true.
func (r *retained) keep(m message) bool {
	if old, ok := r.messages[m.topic]; ok {
		r.used -= roomFor(old)
		delete(r.messages, m.topic)
	}
	if len(m.payload) == 0 {
		return true
	}
	limit := maxRetained
	if m.size() <= smallMessage {
		limit += smallReserve
	}
	if r.used+roomFor(m) > limit {
		return false
	}
	r.used += roomFor(m)
	r.messages[m.topic] = m
	return true
}
