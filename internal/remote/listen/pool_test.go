package listen

import (
	"net"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// A numbered connection only notes that it was closed.
type numbered struct {
	net.Conn
	number int
	closed *[]int
}

func (n numbered) Close() error {
	*n.closed = append(*n.closed, n.number)
	return nil
}

func TestAFullPoolClosesTheQuietest(t *testing.T) {
	var closed []int
	evictions := 0
	pool := NewPool(3, func() { evictions++ })
	for _, number := range []int{1, 2, 3, 1, 4} {
		pool.Touch(numbered{number: number, closed: &closed})
	}
	pool.Remove(numbered{number: 3, closed: &closed})
	for _, number := range []int{5, 6} {
		pool.Touch(numbered{number: number, closed: &closed})
	}
	if !slices.Equal(closed, []int{2, 1}) || evictions != 2 {
		t.Errorf("it closed %v, and reported %d", closed, evictions)
	}
}

// A busyListener is a listener at which a connection is always waiting.
type busyListener struct {
	net.Listener
	accepted int
	closed   []int
}

func (r *busyListener) Accept() (net.Conn, error) {
	r.accepted++
	return numbered{number: r.accepted, closed: &r.closed}, nil
}

func TestARushLeavesEachConnectionTimeToBeRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		waiting, began := new(busyListener), time.Now()
		listener := NewPool(10, func() {}).Admit(waiting)
		for range 30 {
			if _, err := listener.Accept(); err != nil {
				t.Fatal(err)
			}
		}
		if took := time.Since(began); took != 2*gracePeriod || len(waiting.closed) != 20 {
			t.Errorf("in %v it closed %v", took, waiting.closed)
		}
	})
}
