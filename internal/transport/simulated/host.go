package simulated

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/diorama/diorama/internal/transport"
)

const scheme = "sim://"

var (
	errRefused = errors.New("connection refused")
	errReset   = errors.New("connection reset")
)

// Traffic counts packets and their payloads. The public simnet.Traffic converts from it.
type Traffic struct {
	SentBytes, SentPackets         int64
	ReceivedBytes, ReceivedPackets int64
}

// Host is one machine on a [Network]. It implements [transport.Network].
type Host struct {
	network    *Network
	name       string
	conditions Conditions
	cut        bool
	traffic    Traffic
	lastPort   int
	conns      []*conn // those whose handler has not yet been told Closed
}

// Set changes the conditions of the host's own link, which add to the network's.
func (h *Host) Set(c Conditions) error { return h.network.set(&h.conditions, c) }

// SetCut makes the host lose every packet in both directions, or ends that.
func (h *Host) SetCut(cut bool) {
	h.network.mu.Lock()
	defer h.network.mu.Unlock()
	h.cut = cut
}

// Drop breaks the host's connections to other hosts. Both ends get an error at the next Advance.
func (h *Host) Drop() {
	h.network.mu.Lock()
	defer h.network.mu.Unlock()
	for _, c := range h.conns {
		if !c.loopback() {
			c.abort(errReset, errReset)
		}
	}
}

// Traffic returns what the host has sent and received.
func (h *Host) Traffic() Traffic {
	h.network.mu.Lock()
	defer h.network.mu.Unlock()
	return h.traffic
}

// Now returns the sum of the network's advances.
func (h *Host) Now() time.Duration {
	h.network.mu.Lock()
	defer h.network.mu.Unlock()
	return h.network.now
}

// AfterFunc calls f from the Advance that passes d from now, unless stop is called first.
func (h *Host) AfterFunc(d time.Duration, f func()) (stop func()) {
	n := h.network
	n.mu.Lock()
	defer n.mu.Unlock()
	timer := n.timer(d, func() { n.unlocked(f) })
	return func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		timer.call = nil
	}
}

// Listen accepts connections on this host. Only the address's port counts, and an empty address or port 0 takes a free one.
func (h *Host) Listen(address string, accept func(transport.Conn) transport.Handler) (transport.Listener, error) {
	colon := strings.LastIndexByte(address, ':')
	port, err := strconv.ParseUint(address[colon+1:], 10, 16)
	if address != "" && (colon < 0 || err != nil) {
		return nil, fmt.Errorf("cannot listen at %q: an address is host:port", address)
	}
	n := h.network
	n.mu.Lock()
	defer n.mu.Unlock()
	key := func(port int) string { return url.QueryEscape(h.name) + ":" + strconv.Itoa(port) }
	l := &listener{host: h, key: key(int(port)), accept: accept}
	if port == 0 {
		for free := false; !free; free = n.listeners[l.key] == nil {
			h.lastPort++
			l.key = key(h.lastPort)
		}
	} else if n.listeners[l.key] != nil {
		return nil, fmt.Errorf("cannot listen at %q: the address is in use", address)
	}
	n.listeners[l.key] = l
	return l, nil
}

// Dial connects to a listener of the same network. It ignores a path, query or fragment in the URL.
func (h *Host) Dial(url string, handler transport.Handler) transport.Conn {
	n := h.network
	n.mu.Lock()
	defer n.mu.Unlock()
	key := strings.TrimPrefix(url, scheme)
	if end := strings.IndexAny(key, "/?#"); end >= 0 {
		key = key[:end]
	}
	l := n.listeners[key]
	if l == nil {
		near, _ := connect(h, h)
		near.handler = handler
		near.abort(fmt.Errorf("cannot connect to %s: %w", key, errRefused), nil)
		return near
	}
	near, far := connect(h, l.host)
	near.handler, far.listener = handler, l
	near.sendReliably(n.queue.newPacket(openPacket, near, nil))
	return near
}

func (h *Host) forget(c *conn) {
	h.conns = slices.DeleteFunc(h.conns, func(other *conn) bool { return other == c })
}

type listener struct {
	host   *Host
	key    string
	accept func(transport.Conn) transport.Handler
	closed bool
}

func (l *listener) URL() string { return scheme + l.key }

func (l *listener) Close() error {
	n := l.host.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if l.closed {
		return nil
	}
	l.closed = true
	delete(n.listeners, l.key)
	for _, c := range l.host.conns {
		if c.listener == l && c.handler != nil {
			c.close(nil)
		}
	}
	return nil
}
