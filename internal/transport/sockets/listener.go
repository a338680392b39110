//go:build !js

package sockets

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/quic-go/quic-go"

	"github.com/diorama/diorama/internal/transport"
)

// maxHeaderBytes limits the HTTP headers of a WebSocket handshake. Browsers send a site's cookies with it.
const maxHeaderBytes = 32 << 10

type listener struct {
	network     *Network
	accept      func(transport.Conn) transport.Handler
	url         string
	fingerprint string
	limits      limits

	tcp       net.Listener
	http      *http.Server
	udp       *net.UDPConn
	transport *quic.Transport
	quic      *quic.Listener

	mu      sync.Mutex
	conns   map[*conn]struct{}
	drained chan struct{} // made by Close, and closed once conns is empty
}

// Listen serves WebSocket and QUIC at a host and port. An empty host means loopback, and an empty port or 0 a free one.
// Calls to accept for different connections may overlap.
func (n *Network) Listen(address string, accept func(transport.Conn) transport.Handler) (transport.Listener, error) {
	l := &listener{network: n, accept: accept, conns: map[*conn]struct{}{}}
	if err := l.start(address); err != nil {
		return nil, fmt.Errorf("cannot listen at %q: %w", address, err)
	}
	return l, nil
}

func (l *listener) start(address string) error {
	config := l.network.config
	if config.MaxConnections < 0 {
		return fmt.Errorf("MaxConnections is %d, and must not be negative", config.MaxConnections)
	}
	if c := config.Certificate; c != nil && (len(c.Certificate) == 0 || c.PrivateKey == nil) {
		return errors.New("the TLS certificate lacks its chain or its private key")
	}
	host, port, err := splitAddress(address)
	if err != nil {
		return err
	}
	if l.tcp, l.udp, err = bind(host, port); err != nil {
		return err
	}
	l.url = listenerURL(host, l.tcp.Addr().(*net.TCPAddr).Port, config.Certificate, interfaceAddresses)
	l.limits = newLimits(config)
	if err := l.startQUIC(); err != nil {
		return errors.Join(err, l.tcp.Close(), l.udp.Close())
	}
	l.startWebSocket()
	return nil
}

func (l *listener) startQUIC() error {
	certificate, err := selfSigned()
	if err != nil {
		return err
	}
	l.fingerprint = fingerprint(certificate.Certificate[0])
	l.transport = &quic.Transport{Conn: l.udp, ConnContext: l.limits.admitQUIC, VerifySourceAddress: l.limits.mustProveAddress}
	secure := &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: []string{alpn}, SessionTicketsDisabled: true}
	if l.quic, err = l.transport.Listen(secure, l.network.quicConfig(1)); err != nil {
		return err
	}
	go func() {
		for {
			c, err := l.quic.Accept(context.Background())
			if err != nil {
				return
			}
			go l.serveQUIC(c)
		}
	}()
	return nil
}

func (l *listener) serveQUIC(c *quic.Conn) {
	ctx, cancel := context.WithTimeout(c.Context(), l.network.times.handshake)
	stream, err := c.AcceptStream(ctx)
	cancel()
	if w := (&quicSocket{conn: c, stream: stream}); err != nil {
		w.close()
	} else {
		l.serve(w)
	}
}

func (l *listener) startWebSocket() {
	timeout := l.network.times.handshake
	l.http = &http.Server{
		Handler: http.HandlerFunc(l.upgrade), ErrorLog: log.New(io.Discard, "", 0),
		ReadTimeout: timeout, WriteTimeout: timeout, MaxHeaderBytes: maxHeaderBytes,
	}
	l.http.SetKeepAlivesEnabled(false)
	var accepting net.Listener = limitedListener{l.tcp, l.limits.all}
	if certificate := l.network.config.Certificate; certificate != nil {
		accepting = tls.NewListener(accepting, &tls.Config{Certificates: []tls.Certificate{*certificate}})
	}
	go func() { _ = l.http.Serve(accepting) }()
}

func (l *listener) upgrade(w http.ResponseWriter, r *http.Request) {
	if l.limits.offersQUIC() {
		w.Header().Set(fingerprintHeader, l.fingerprint)
	}
	// Pages of any origin may connect. No cookie grants anything here: the secret is the room's code.
	c, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err == nil {
		// On this goroutine, net/http would recover from a handler's panic, and the discarded log would hide it.
		go l.serve(newWebSocket(c))
	}
}

// serve runs an accepted connection to its end.
func (l *listener) serve(w socket) {
	c := newConn(l.network)
	c.accept = l.accept
	if !l.add(c) {
		w.close()
		return
	}
	c.serve(w)
	l.remove(c)
	c.reportClosed()
}

func (l *listener) add(c *conn) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.drained == nil {
		l.conns[c] = struct{}{}
	}
	return l.drained == nil
}

func (l *listener) remove(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.conns, c)
	if l.drained != nil && len(l.conns) == 0 {
		close(l.drained)
	}
}

func (l *listener) URL() string { return l.url }

// Close returns once the connections have sent their last messages and the port is free. That takes a round trip,
// or [transport.CloseTimeout] if a client is silent or a handler is blocked. Handlers may be told Closed after it returns.
func (l *listener) Close() error {
	l.mu.Lock()
	if l.drained != nil {
		l.mu.Unlock()
		return nil
	}
	l.drained = make(chan struct{})
	for c := range l.conns {
		c.Close()
	}
	waiting := len(l.conns) > 0
	l.mu.Unlock()

	// The server closes the TCP socket only if its goroutine has started, so either of these may find the socket closed.
	_, _ = l.http.Close(), l.tcp.Close()
	err := l.quic.Close()
	if waiting {
		select {
		case <-l.drained:
		case <-time.After(l.network.times.close):
		}
	}
	return errors.Join(err, l.transport.Close(), l.udp.Close())
}
