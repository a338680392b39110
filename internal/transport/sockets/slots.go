//go:build !js

package sockets

import (
	"context"
	"errors"
	"net"
	"sync"

	"github.com/quic-go/quic-go"
)

var errFull = errors.New("the listener has all the connections that it can hold")

// slots limits a listener's TCP and QUIC connections together, from their first packet. It holds one element for each.
type slots chan struct{}

func (s slots) take() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s slots) release() { <-s }

// admitQUIC takes a slot until the context is done, which is when the handshake fails or the connection closes.
func (s slots) admitQUIC(ctx context.Context, _ *quic.ClientInfo) (context.Context, error) {
	if !s.take() {
		return nil, errFull
	}
	context.AfterFunc(ctx, s.release)
	return ctx, nil
}

// mustProveAddress makes QUIC clients spend a round trip on proving their address once half of the slots are taken,
// so that packets with forged addresses cannot take the rest.
func (s slots) mustProveAddress(net.Addr) bool { return len(s) > cap(s)/2 }

// limitedListener closes a TCP connection at once if there is no slot for it.
type limitedListener struct {
	net.Listener
	slots slots
}

func (l limitedListener) Accept() (net.Conn, error) {
	for {
		c, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if l.slots.take() {
			return &slotConn{c, sync.OnceFunc(l.slots.release)}, nil
		}
		_ = c.Close()
	}
}

type slotConn struct {
	net.Conn
	release func()
}

func (c *slotConn) Close() error {
	c.release()
	return c.Conn.Close()
}
