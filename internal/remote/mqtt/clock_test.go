package mqtt

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// linkTo returns a link that reaches nothing but what dial gives it.
func linkTo(t *testing.T, dial dialer, log *slog.Logger) *Link {
	t.Helper()
	endpoint := Endpoint{URL: "mqtt://broker.invalid:1"}
	l, err := New(Options{Endpoint: endpoint, Log: log, Will: &Message{Topic: "status"}})
	if err != nil {
		t.Fatal(err)
	}
	l.dial = dial
	return l
}

func TestCloseIsBoundedWhateverTheBrokerDoes(t *testing.T) {
	peer := func(behave func(net.Conn)) dialer {
		return func(context.Context) (net.Conn, error) {
			near, far := net.Pipe()
			go behave(far)
			return near, nil
		}
	}
	for name, dial := range map[string]dialer{
		"absent": func(context.Context) (net.Conn, error) { return nil, errors.New("refused") },
		"unreachable": func(ctx context.Context) (net.Conn, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		},
		"silent": peer(func(net.Conn) {}),
		"stops reading": peer(func(conn net.Conn) {
			_, _ = packets.ReadPacket(conn)
			_ = packets.NewControlPacket(packets.Connack).Write(conn)
		}),
	} {
		synctest.Test(t, func(t *testing.T) {
			l := linkTo(t, dial, nil)
			q := l.NewQueue(4, time.Hour)
			l.Start()
			start := time.Now()
			for range 100 {
				q.Publish(Message{Topic: "state"})
				synctest.Wait()
			}
			if took := time.Since(start); took != 0 {
				t.Errorf("%s: publishing took %v", name, took)
			}
			l.Close()
			if took := time.Since(start); took > 500*time.Millisecond || l.Dropped() != 100 {
				t.Errorf("%s: Close took %v, and %d of 100 were counted as dropped", name, took, l.Dropped())
			}
		})
	}
}

func TestAnOutageIsRetriedOftenAndLoggedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		attempts := 0
		l := linkTo(t, func(context.Context) (net.Conn, error) {
			attempts++
			return nil, errors.New("refused")
		}, slog.New(slog.NewTextHandler(&log, nil)))
		l.Start()
		time.Sleep(time.Hour)
		l.Close()
		if attempts < 7200 || strings.Count(log.String(), "\n") != 1 {
			t.Errorf("%d attempts in an hour, and logged:\n%.500s", attempts, &log)
		}
	})
}

func TestQueuesDropTheirOwnOldestAndKeepTheOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := linkTo(t, nil, nil)
		queues := map[byte]*Queue{
			's': l.NewQueue(2, time.Hour), 'f': l.NewQueue(2, time.Hour), 'q': l.NewQueue(2, time.Second),
		}
		for topic := range strings.FieldsSeq("q1 f1 s1 s2 s3 f2 s4 q2") {
			time.Sleep(time.Second)
			queues[topic[0]].Publish(Message{Topic: topic})
		}
		var sent []string
		for m, ok := l.outbox.next(); ok; m, ok = l.outbox.next() {
			sent = append(sent, m.Topic)
		}
		if want := strings.Fields("f1 s3 f2 s4 q2"); !slices.Equal(sent, want) || l.Dropped() != 3 {
			t.Errorf("sent %v and dropped %d, want %v and 3", sent, l.Dropped(), want)
		}
	})
}
