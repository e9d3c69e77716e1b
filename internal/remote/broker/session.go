package broker

import (
	"cmp"
	"maps"
	"slices"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// A session is what the broker knows of one client identifier. The router's lock guards it.
type session struct {
	id         string
	persistent bool            // it outlasts its connection
	client     *client         // nil while it has none
	filters    map[string]byte // with the QoS of each

	// unconfirmed has the messages of QoS 1 and 2 that the client is owed, by packet identifier. They take held bytes.
	unconfirmed map[uint16]*delivery
	held        int
	deliveries  uint64
	// replayed is the bytes of retained messages that it has been sent since it was last caught up.
	replayed int

	// received has the identifiers of the client's own messages of QoS 2, until it releases them. Only the client's
	// goroutine uses it, so it needs no lock.
	received map[uint16]bool
}

// A delivery is a message on its way to one session.
type delivery struct {
	message
	number         uint64 // gives the order, and its low bits are the packet identifier
	weight         int
	sent, released bool
}

func newSession(id string, persistent bool) *session {
	return &session{
		id: id, persistent: persistent,
		filters: map[string]byte{}, unconfirmed: map[uint16]*delivery{}, received: map[uint16]bool{},
	}
}

func (s *session) wants(topic string) (qos byte, ok bool) { return highestQoS(s.filters, topic) }

func highestQoS(filters map[string]byte, topic string) (highest byte, matched bool) {
	for filter, qos := range filters {
		if matches(filter, topic) {
			highest = max(highest, qos)
			matched = true
		}
	}
	return highest, matched
}

// deliver sends a message, or keeps it for an absent client if its QoS asks for that. It reports false if the
// session is too far behind to take it.
func (s *session) deliver(m message) bool {
	d := &delivery{message: m, weight: s.weigh(m)}
	if m.qos > 0 {
		if s.held > maxBehind {
			return false
		}
		d.number = s.nextNumber()
		s.unconfirmed[d.id()] = d
		s.held += d.weight + packetOverhead
	}
	if s.client != nil {
		d.sendTo(s.client, d.weight)
	}
	return true
}

// nextNumber always finds a free packet identifier, since maxBehind bytes hold fewer messages than there are of those.
func (s *session) nextNumber() uint64 {
	for {
		s.deliveries++
		id := uint16(s.deliveries)
		if id != 0 && s.unconfirmed[id] == nil {
			return s.deliveries
		}
	}
}

// resume sends a client all that it has not confirmed.
func (s *session) resume(c *client) {
	s.client = c
	inOrder := func(a, b *delivery) int { return cmp.Compare(a.number, b.number) }
	for _, d := range slices.SortedFunc(maps.Values(s.unconfirmed), inOrder) {
		d.sendTo(c, 0) // its bytes are counted in held
	}
}

func (d *delivery) id() uint16 { return uint16(d.number) }

// weigh returns the memory that delivering a message ties up. A new subscriber must be able to take the whole retained
// store at once, and that is in memory anyway. Anything more can only be messages that have been replaced since.
func (s *session) weigh(m message) int {
	if !m.retain || s.replayed+m.size() > maxRetained+smallReserve {
		return m.size()
	}
	s.replayed += m.size()
	return 0
}

// caughtUp reports whether the client has taken and confirmed all that it was sent.
func (s *session) caughtUp() bool { return len(s.unconfirmed) == 0 && s.client.outbox.empty() }

func (d *delivery) sendTo(c *client, weight int) {
	if d.released {
		c.send(acknowledgement(packets.Pubrel, d.id()), 0)
		return
	}
	flags := packets.FixedHeader{MessageType: packets.Publish, Dup: d.sent, Qos: d.qos, Retain: d.retain}
	packet := &packets.PublishPacket{FixedHeader: flags, TopicName: d.topic, MessageID: d.id(), Payload: d.payload}
	c.send(packet, weight)
	d.sent = true
}
