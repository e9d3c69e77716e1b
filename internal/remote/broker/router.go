package broker

import (
	"maps"
	"slices"
	"sync"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

const (
	// maxAbsent is how many sessions are kept for clients that may come back. The oldest is dropped first.
	maxAbsent = 64
	// maxFilters is how many filters one client may subscribe to.
	maxFilters    = 1024
	longestFilter = 1024 // bytes
)

// A message is a publication or a will. All its subscribers share the payload.
type message struct {
	topic   string
	payload []byte
	qos     byte
	retain  bool
}

func (m message) size() int { return len(m.topic) + len(m.payload) }

// A router passes messages to sessions. Its lock is never held across a call to the network.
type router struct {
	warnings *warnings

	mu       sync.Mutex
	sessions map[string]*session // by client identifier
	absent   []*session          // the oldest first
	retained retained
}

func newRouter(w *warnings) *router {
	return &router{warnings: w, sessions: map[string]*session{}, retained: retained{messages: map[string]message{}}}
}

// attach gives a client its session, and accepts its login. If another client has that session, it returns that one
// instead, which must leave first.
func (r *router) attach(c *client, id string, persistent bool) (s *session, holder *client) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s = r.sessions[id]
	if s != nil && s.client != nil {
		return nil, s.client
	}
	r.absent = slices.DeleteFunc(r.absent, func(other *session) bool { return other == s })
	resumed := s != nil && persistent
	if !resumed {
		s = newSession(id, persistent)
		r.sessions[id] = s
	}
	c.send(connack(packets.Accepted, resumed), 0)
	s.resume(c)
	return s, nil
}

func (r *router) detach(s *session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s.client = nil
	if !s.persistent {
		delete(r.sessions, s.id)
		return
	}
	r.absent = append(r.absent, s)
	if len(r.absent) > maxAbsent {
		delete(r.sessions, r.absent[0].id)
		r.absent = slices.Delete(r.absent, 0, 1)
	}
}

func (r *router) publish(m message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if m.retain {
		kept := r.retained.keep(m)
		if !kept {
			r.warnings.warn(warnStoreFull, "bytes", m.size())
		}
	}
	m.retain = false // to a subscriber the flag means that the message is older than the subscription
	for _, s := range r.sessions {
		if qos, ok := s.wants(m.topic); ok {
			r.deliver(s, m, qos)
		}
	}
}

func (r *router) deliver(s *session, m message, qos byte) {
	m.qos = min(m.qos, qos)
	if !s.deliver(m) {
		r.warnings.warn(warnBehind)
	}
}

// subscribe answers the request, and then sends the retained messages that it matches.
func (r *router) subscribe(s *session, request *packets.SubscribePacket) {
	granted, topics := r.grant(s, request)
	// Many filters against many topics take a second, for which a new client and its stop cannot wait on the lock.
	matched := map[string]byte{}
	for _, topic := range topics {
		if qos, ok := highestQoS(granted, topic); ok {
			matched[topic] = qos
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for topic, qos := range matched {
		if m, ok := r.retained.messages[topic]; ok {
			r.deliver(s, m, qos)
		}
	}
}

// grant answers a subscription. It returns the filters granted, and the topics that have a retained message.
func (r *router) grant(s *session, request *packets.SubscribePacket) (granted map[string]byte, topics []string) {
	const refused = 0x80
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.caughtUp() {
		s.replayed = 0
	}
	answer := &packets.SubackPacket{FixedHeader: header(packets.Suback), MessageID: request.MessageID}
	granted = map[string]byte{}
	for i, filter := range request.Topics {
		_, known := s.filters[filter]
		hasRoom := known || len(s.filters) < maxFilters
		code := request.Qoss[i]
		if hasRoom && len(filter) <= longestFilter && validFilter(filter) {
			s.filters[filter] = code
			granted[filter] = code
		} else {
			code = refused
			r.warnings.warn(warnFilter)
		}
		answer.ReturnCodes = append(answer.ReturnCodes, code)
	}
	s.client.send(answer, len(answer.ReturnCodes))
	return granted, slices.Collect(maps.Keys(r.retained.messages))
}

func (r *router) unsubscribe(s *session, filters []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, filter := range filters {
		delete(s.filters, filter)
	}
}

// release notes that a client has a message of QoS 2, which is therefore never sent again.
func (r *router) release(s *session, id uint16) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if d, ok := s.unconfirmed[id]; ok {
		d.released = true
	}
}

// confirm ends the delivery of a message.
func (r *router) confirm(s *session, id uint16) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if d, ok := s.unconfirmed[id]; ok {
		s.held -= d.weight + packetOverhead
		delete(s.unconfirmed, id)
	}
}
