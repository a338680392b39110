//go:build !js

package sockets

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"time"

	"github.com/coder/websocket"
)

var errNoQUIC = errors.New("the server does not offer it, or has all the QUIC connections that it takes")

// dial opens a WebSocket, and trades it for a QUIC connection where it can.
func (n *Network) dial(ctx context.Context, u *url.URL, forced protocol) (socket, error) {
	start := time.Now()
	fallback, offer, err := n.dialWebSocket(ctx, u)
	if err != nil || forced == webSocketOnly {
		return fallback, err
	}
	if forced == eitherProtocol {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Since(start)+n.times.quicPatience)
		defer cancel()
	}
	var quic socket
	if err = errNoQUIC; offer.fingerprint != "" {
		quic, err = n.dialQUIC(ctx, offer.local, offer.remote, offer.fingerprint)
	}
	if err != nil && forced == eitherProtocol {
		return fallback, nil
	}
	fallback.close()
	if err != nil {
		return nil, fmt.Errorf("QUIC: %w", err)
	}
	return quic, nil
}

// quicOffer is what a WebSocket handshake tells about the way to QUIC.
type quicOffer struct {
	local, remote *net.TCPAddr
	fingerprint   string
}

func (n *Network) dialWebSocket(ctx context.Context, u *url.URL) (socket, quicOffer, error) {
	var offer quicOffer
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		offer.local, offer.remote = got.Conn.LocalAddr().(*net.TCPAddr), got.Conn.RemoteAddr().(*net.TCPAddr)
	}})
	connections := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: n.config.Roots}, MaxResponseHeaderBytes: maxHeaderBytes}
	defer connections.CloseIdleConnections()
	// A browser follows no redirect either, and one could lead from wss to ws.
	client := &http.Client{Transport: connections, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	c, response, err := websocket.Dial(ctx, u.String(), &websocket.DialOptions{HTTPClient: client})
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		err = quoting.Err // without the URL, which may hold a room's code
	}
	if err != nil {
		return nil, offer, err
	}
	offer.fingerprint = response.Header.Get(fingerprintHeader)
	return newWebSocket(c), offer, nil
}
