// Package listen opens the ports of tankd's servers, and limits their connections.
package listen

import "net"

// Listen listens on HOST:PORT. If it cannot have that port, it takes a free one and reports that it has moved.
func Listen(address string) (listener net.Listener, moved bool, err error) {
	// Trying the port, rather than asking first whether it is free, leaves no gap for another program to take it.
	listener, err = net.Listen("tcp", address)
	if err == nil {
		return listener, false, nil
	}
	host, _, splitErr := net.SplitHostPort(address)
	if splitErr != nil {
		return nil, false, splitErr
	}
	listener, err = net.Listen("tcp", net.JoinHostPort(host, "0"))
	return listener, true, err
}
