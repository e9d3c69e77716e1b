package listen

import (
	"container/list"
	"net"
	"sync"
	"time"
)

// gracePeriod is how long a new connection is safe from being closed for a newer one, so that it can be read.
const gracePeriod = 50 * time.Millisecond

// A Pool limits the number of connections by closing the one that has been quiet for longest. It never refuses a new
// one, because that may carry a stop. It is safe for concurrent use.
type Pool struct {
	limit   int
	onEvict func()

	mu      sync.Mutex
	order   list.List // of member, the quietest first
	members map[net.Conn]*list.Element
}

type member struct {
	conn  net.Conn
	heard time.Time
}

// NewPool returns an empty pool, which calls onEvict whenever it has closed a connection.
func NewPool(limit int, onEvict func()) *Pool {
	// A process that is out of file descriptors can accept nobody. tankd has four pools, which leave it half of them.
	const share = 8
	limit = max(1, min(limit, maxOpenFiles()/share))
	return &Pool{limit: limit, onEvict: onEvict, members: map[net.Conn]*list.Element{}}
}

// Touch notes that a connection has just been heard from, and adds it if it is new.
func (p *Pool) Touch(conn net.Conn) {
	p.mu.Lock()
	p.remove(conn)
	p.members[conn] = p.order.PushBack(member{conn, time.Now()})
	var quietest net.Conn
	if p.order.Len() > p.limit {
		quietest = p.order.Front().Value.(member).conn
		p.remove(quietest)
	}
	p.mu.Unlock()
	if quietest != nil {
		_ = quietest.Close()
		p.onEvict()
	}
}

// Remove forgets a connection, and leaves it open.
func (p *Pool) Remove(conn net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.remove(conn)
}

func (p *Pool) remove(conn net.Conn) {
	if element, ok := p.members[conn]; ok {
		p.order.Remove(element)
		delete(p.members, conn)
	}
}

// untilRoom is how long a new connection must wait, so that it displaces none that is still in its grace period.
func (p *Pool) untilRoom() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.order.Len() < p.limit {
		return 0
	}
	return gracePeriod - time.Since(p.order.Front().Value.(member).heard)
}

// Admit returns a listener that puts each connection in the pool. Whoever closes one must remove it.
func (p *Pool) Admit(listener net.Listener) net.Listener { return pooledListener{listener, p} }

type pooledListener struct {
	net.Listener
	pool *Pool
}

func (l pooledListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	time.Sleep(l.pool.untilRoom())
	l.pool.Touch(conn)
	return conn, nil
}
