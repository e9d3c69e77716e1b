package mqtttest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"tankd/internal/testkit/need"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Listen holds a free loopback port until the test ends.
func Listen(tb testing.TB) net.Listener {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(tb, err)
	tb.Cleanup(func() { _ = listener.Close() })
	return listener
}

// Mosquitto is a real broker in its own process.
type Mosquitto struct {
	Address string // HOST:PORT

	tb      testing.TB
	program string
	config  string
	process *exec.Cmd
}

// StartMosquitto runs Mosquitto on a free loopback port until the test ends, with these lines of configuration.
// It skips the test where Mosquitto is not installed.
func StartMosquitto(tb testing.TB, settings ...string) *Mosquitto {
	tb.Helper()
	program := need.Program(tb, "mosquitto")
	m := &Mosquitto{tb: tb, program: program, config: filepath.Join(tb.TempDir(), "mosquitto.conf")}
	listener := Listen(tb)
	m.Address = listener.Addr().String()
	host, port, _ := net.SplitHostPort(m.Address)
	// Run by root, Mosquitto would become a user who cannot read the test's files. Other users ignore the setting.
	text := fmt.Sprintf("user root\nlog_type error\nlistener %s %s\n%s\n", port, host, strings.Join(settings, "\n"))
	check(tb, os.WriteFile(m.config, []byte(text), 0o600))
	check(tb, listener.Close())
	tb.Cleanup(m.Kill)
	m.Start()
	return m
}

// Start runs the broker again after Kill, on the same port.
func (m *Mosquitto) Start() {
	m.tb.Helper()
	m.process = exec.Command(m.program, "-c", m.config)
	m.process.Stderr = m.tb.Output()
	check(m.tb, m.process.Start())
	AwaitListener(m.tb, m.Address)
}

// AwaitListener waits for a server that the test has started in another process.
func AwaitListener(tb testing.TB, address string) {
	tb.Helper()
	Eventually(tb, "a server on "+address, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

// Kill ends the broker without warning.
func (m *Mosquitto) Kill() {
	if m.process != nil && m.process.Process != nil {
		_ = m.process.Process.Kill()
		_ = m.process.Wait()
	}
	m.process = nil
}

// DeafBroker returns the address of a peer that lets each client connect and say hello, and then never reads again.
func DeafBroker(tb testing.TB) string {
	tb.Helper()
	listener := Listen(tb)
	var running sync.WaitGroup
	running.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() { welcome(conn) })
			running.Go(func() {
				<-tb.Context().Done()
				_ = conn.Close()
			})
		}
	})
	tb.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})
	return listener.Addr().String()
}

// welcome answers until it has seen a publication.
func welcome(conn net.Conn) {
	for {
		packet, err := packets.ReadPacket(conn)
		if err != nil {
			return
		}
		id := packet.Details().MessageID
		switch packet.(type) {
		case *packets.ConnectPacket:
			_ = packets.NewControlPacket(packets.Connack).Write(conn)
		case *packets.SubscribePacket:
			header := packets.FixedHeader{MessageType: packets.Suback}
			_ = (&packets.SubackPacket{FixedHeader: header, MessageID: id, ReturnCodes: []byte{0}}).Write(conn)
		case *packets.PublishPacket:
			header := packets.FixedHeader{MessageType: packets.Puback}
			_ = (&packets.PubackPacket{FixedHeader: header, MessageID: id}).Write(conn)
			return
		}
	}
}
