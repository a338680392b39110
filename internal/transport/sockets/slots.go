//go:build !js

package sockets

import (
	"cmp"
	"context"
	"errors"
	"net"
	"runtime"
	"sync"

	"github.com/quic-go/quic-go"

	"github.com/diorama/diorama/internal/transport"
)

var errFull = errors.New("the listener has all the connections that it can hold")

// slots limits a listener's connections, from their first packet. It holds one element for each.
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

// quicPerCore is the default limit of QUIC connections for each core. A core is saturated
// by about 250 playing QUIC connections, or by about 1,000 WebSockets.
const quicPerCore = 64

// limits holds a listener's slots. A QUIC connection takes one of each kind.
type limits struct{ all, quic slots }

func newLimits(c Config) limits {
	all := cmp.Or(c.MaxConnections, transport.DefaultMaxConnections)
	return limits{all: make(slots, all), quic: make(slots, max(cmp.Or(c.MaxQUIC, quicPerCore*runtime.GOMAXPROCS(0)), 0))}
}

func (l limits) offersQUIC() bool { return len(l.quic) < cap(l.quic) }

// admitQUIC takes slots until the context is done, which is when the handshake fails or the connection closes.
func (l limits) admitQUIC(ctx context.Context, _ *quic.ClientInfo) (context.Context, error) {
	if !l.quic.take() {
		return nil, errFull
	}
	if !l.all.take() {
		l.quic.release()
		return nil, errFull
	}
	context.AfterFunc(ctx, func() {
		l.all.release()
		l.quic.release()
	})
	return ctx, nil
}

// mustProveAddress makes QUIC clients spend a round trip on proving their address once half of the slots are taken,
// so that packets with forged addresses cannot take the rest.
func (l limits) mustProveAddress(net.Addr) bool {
	return len(l.all) > cap(l.all)/2 || len(l.quic) > cap(l.quic)/2
}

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
