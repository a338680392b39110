// Package sockets is the real network: WebSocket everywhere, and QUIC with datagrams between desktops.
//
// A listener serves both on one port number, over TCP and UDP, and has one URL: ws://host:port, or wss://host:port
// if it has a certificate. Every client starts with the WebSocket handshake, whose response carries the fingerprint
// of the listener's self-signed QUIC certificate. A desktop then tries QUIC to the same address, and accepts only that
// certificate. If QUIC connects it drops the WebSocket, and otherwise it goes on with it. So QUIC is exactly as
// well authenticated as the WebSocket: by the usual verification with wss, and not at all with ws.
//
// A listener that has its limit of QUIC connections leaves the fingerprint out, so later desktops keep their WebSocket.
//
// Adding ?transport=websocket or ?transport=quic to the URL forces one of them.
//
// In a browser, Dial uses the page's WebSocket, Listen returns an error, and neither coder/websocket nor quic-go is linked.
package sockets

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	"github.com/diorama/diorama/internal/transport"
)

// times holds a network's timeouts. Tests shorten the one that they are about, and lengthen the others.
type times struct {
	// handshake is how long a connection may take to open.
	handshake time.Duration
	// quicPatience is how long QUIC may take to connect, beyond the time that the WebSocket took, before a dialler
	// gives up on it. The WebSocket took at least two round trips, and QUIC needs one.
	quicPatience time.Duration
	// close and keepAlive stand for [transport.CloseTimeout] and [transport.KeepAlivePeriod].
	close, keepAlive time.Duration
}

// ErrURL is wrapped by the error for a URL that cannot be dialled.
var ErrURL = errors.New("invalid URL")

// Network implements [transport.Network] with sockets and the real clock.
type Network struct {
	config Config
	start  time.Time
	times  times
}

// New returns a network. It holds no socket or goroutine until it listens or dials.
func New(config Config) *Network {
	return &Network{config: config, start: time.Now(), times: times{
		handshake: 10 * time.Second, quicPatience: 500 * time.Millisecond, close: transport.CloseTimeout, keepAlive: transport.KeepAlivePeriod,
	}}
}

// Now returns the time since the network was made.
func (n *Network) Now() time.Duration { return time.Since(n.start) }

// AfterFunc calls f on a goroutine of its own once d has passed. A call that has already started is not stopped.
func (n *Network) AfterFunc(d time.Duration, f func()) (stop func()) {
	timer := time.AfterFunc(d, f)
	return func() { timer.Stop() }
}

// Dial starts to connect to a listener. The connection's Lossy is false until QUIC has connected.
func (n *Network) Dial(rawURL string, h transport.Handler) transport.Conn {
	c := newConn(n)
	c.handler = h
	c.stream.add(openRecord, nil)
	go func() {
		w, err := n.connect(c.ctx, rawURL)
		if err != nil {
			c.end(err)
		} else {
			c.serve(w)
		}
		c.reportClosed()
	}()
	return c
}

func (n *Network) connect(ctx context.Context, rawURL string) (socket, error) {
	u, forced, err := parseURL(rawURL)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, n.times.handshake)
	defer cancel()
	w, err := n.dial(ctx, u, forced)
	if err != nil {
		if cause, ok := errors.AsType[net.Error](err); ctx.Err() != nil || ok && cause.Timeout() {
			err = fmt.Errorf("%w: %w", transport.ErrTimeout, err)
		}
		return nil, fmt.Errorf("cannot connect to %s: %w", u.Host, err)
	}
	return w, nil
}

// protocol is the value of a URL's transport parameter.
type protocol string

const (
	eitherProtocol protocol = ""
	webSocketOnly  protocol = "websocket"
	quicOnly       protocol = "quic"
)

// parseURL returns the URL of the WebSocket handshake, and the protocol that is forced.
// Its errors do not quote the URL, which may hold a room's code.
func parseURL(rawURL string) (*url.URL, protocol, error) {
	u, err := url.Parse(rawURL)
	if err != nil || u.Scheme != "ws" && u.Scheme != "wss" || u.Hostname() == "" {
		return nil, "", fmt.Errorf("%w: it must start with ws://host:port or wss://host:port", ErrURL)
	}
	u.Fragment = ""
	forced := protocol(u.Query().Get("transport"))
	if forced != eitherProtocol && forced != webSocketOnly && forced != quicOnly {
		return nil, "", fmt.Errorf("%w: transport is %q, and must be %s or %s", ErrURL, forced, webSocketOnly, quicOnly)
	}
	return u, forced, nil
}
