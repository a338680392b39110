//go:build !js

package sockets_test

import (
	"cmp"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/sockets"
)

var (
	hello      = [][]byte{[]byte("hello")}
	openRecord = []byte{2}
)

func hostPort(s server) string { return value(url.Parse(s.URL())).Host }

// rawClient opens a WebSocket as a page of another site would, and sends some bytes.
func rawClient(t *testing.T, s server, stream []byte) *websocket.Conn {
	t.Helper()
	c, _, err := websocket.Dial(t.Context(), s.URL(), &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"https://game.example"}}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.CloseNow() })
	if err := c.Write(t.Context(), websocket.MessageBinary, stream); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestOneURLGivesADesktopQUICAndIsAcceptedOnce(t *testing.T) {
	h := onSockets(t, sockets.NewPatient(sockets.Config{}), "/any/path#fragment")
	s := h.listen()
	dialled, accepted := h.dial(s.URL()), h.accepted(s)
	sendAll(dialled, hello)
	h.expectMessages(accepted, hello)
	if !dialled.Lossy() || !accepted.Lossy() || len(s.accepted) > 0 || !strings.HasPrefix(s.URL(), "ws://127.0.0.1:") {
		t.Errorf("%s: Lossy is %v and %v, with %d further connections", s.URL(), dialled.Lossy(), accepted.Lossy(), len(s.accepted))
	}
}

func TestADesktopFallsBackToWebSocketBehindAProxyThatPassesNoUDP(t *testing.T) {
	t.Parallel()
	h := onSockets(t, sockets.NewPatient(sockets.Config{}).HurryFallback(), "")
	s := h.listen()
	proxy := httptest.NewServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: hostPort(s)}))
	defer proxy.Close()
	front := "ws://" + proxy.Listener.Addr().String()
	if deaf, err := net.ListenPacket("udp", proxy.Listener.Addr().String()); err != nil {
		t.Skip("the proxy's port is taken for UDP:", err)
	} else {
		defer deaf.Close()
	}
	dialled, accepted := h.dial(front), h.accepted(s)
	sendAll(dialled, hello)
	h.expectMessages(accepted, hello)
	if dialled.Lossy() {
		t.Error("the connection claims to be QUIC")
	}
	h = onSockets(t, sockets.NewPatient(sockets.Config{}).HurryHandshake(), "")
	h.expectError(h.dial(front+overQUIC), transport.ErrTimeout)
}

func TestAnUntrustedCertificateIsRefused(t *testing.T) {
	h := onSockets(t, sockets.NewPatient(sockets.Config{Certificate: secure().Certificate}), "")
	s := h.listen()
	for _, query := range []string{"/secret", overWebSocket, overQUIC} {
		err := h.closeError(h.dial(s.URL() + query))
		if _, ok := errors.AsType[*tls.CertificateVerificationError](err); !ok || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v", query, err)
		}
	}
}

func TestBadURLsAndAddressesAreRefused(t *testing.T) {
	h := onSockets(t, sockets.NewPatient(sockets.Config{}), "")
	for _, url := range []string{"", "127.0.0.1:7777", "ws://", "ws://:1", "sim://ana:1", "ws://127.0.0.1:x", "ws://127.0.0.1:1?transport=tcp"} {
		h.expectError(h.dial(url), sockets.ErrURL)
	}
	for _, c := range []struct {
		address string
		config  sockets.Config
	}{
		{address: "7777"},
		{address: "127.0.0.1:70000"},
		{address: hostPort(h.listen())},
		{config: sockets.Config{MaxConnections: -1}},
		{config: sockets.Config{Certificate: &tls.Certificate{}}},
	} {
		if _, err := sockets.NewPatient(c.config).Listen(c.address, nil); err == nil || !strings.HasPrefix(err.Error(), "cannot listen") {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestAClosedListenersPortIsFree(t *testing.T) {
	n, address := sockets.NewPatient(sockets.Config{}), ""
	for range 20 {
		l, err := n.Listen(address, nil)
		if err != nil {
			t.Fatal(err)
		}
		address = ":" + value(url.Parse(l.URL())).Port()
		if err := l.Close(); err != nil || l.URL() != "ws://127.0.0.1"+address {
			t.Fatal(l.URL(), err)
		}
	}
}

func TestAFullListenerRefusesUntilAConnectionCloses(t *testing.T) {
	for _, query := range []string{overWebSocket, ""} {
		h := onSockets(t, sockets.NewPatient(sockets.Config{MaxConnections: 3}), query)
		s := h.listen()
		// A slot is freed shortly after its socket closes, so a dial may have to be repeated.
		join := func() (dialled *recorder) {
			h.await("a free slot", func() bool {
				if dialled == nil || dialled.received().closed {
					dialled = h.dial(s.URL())
				}
				return len(s.accepted) > 0
			})
			<-s.accepted
			return dialled
		}
		first, _, _ := join(), join(), join()
		if h.closeError(h.dial(s.URL())) == nil || len(s.accepted) > 0 {
			t.Error("a fourth connection was accepted")
		}
		first.Close()
		join()
	}
}

func TestDesktopsUseWebSocketWhileAListenerHasItsLimitOfQUIC(t *testing.T) {
	h := onSockets(t, sockets.NewPatient(sockets.Config{MaxQUIC: 2}), "")
	s := h.listen()
	var first *recorder
	for i, wantQUIC := range []bool{true, true, false, false} {
		dialled, accepted := h.dial(s.URL()), h.accepted(s)
		sendAll(dialled, hello)
		if h.expectMessages(accepted, hello); accepted.Lossy() != wantQUIC {
			t.Errorf("connection %d: QUIC is %v", i+1, accepted.Lossy())
		}
		first = cmp.Or(first, dialled)
	}
	first.Close()
	h.await("the freed QUIC slot to be used", func() bool {
		defer h.dial(s.URL()).Close()
		return h.accepted(s).Lossy()
	})
}

func TestAQuietConnectionStaysOpen(t *testing.T) {
	t.Parallel()
	n := sockets.NewPatient(sockets.Config{}).HurryKeepAlive()
	overOne, overOther := onSockets(t, n, overWebSocket), onSockets(t, n, overQUIC)
	dialled1, accepted1 := overOne.pair()
	dialled2, accepted2 := overOther.pair()
	time.Sleep(transport.IdleTimeout / transport.KeepAlivePeriod * sockets.HurriedKeepAlive * 3 / 2)
	sendAll(dialled1, hello)
	sendAll(dialled2, hello)
	overOne.expectMessages(accepted1, hello)
	overOther.expectMessages(accepted2, hello)
}

func TestSilentClientsAreClosedAndHoldUpNobody(t *testing.T) {
	t.Parallel()
	h := onSockets(t, sockets.NewPatient(sockets.Config{}).HurryKeepAlive(), "")
	s := h.listen()
	noHandshake := value(net.Dial("tcp", hostPort(onSockets(t, sockets.NewPatient(sockets.Config{}).HurryHandshake(), "").listen())))
	defer noHandshake.Close()
	neverOpens := rawClient(t, s, nil)
	rawClient(t, s, openRecord)
	silent := h.accepted(s)
	rawClient(t, s, openRecord)
	ignoresClose := h.accepted(s)
	ignoresClose.Close()

	dialled, accepted := h.dial(s.URL()), h.accepted(s)
	sendAll(dialled, hello)
	h.expectMessages(accepted, hello)

	h.expectError(silent, transport.ErrTimeout)
	h.expectError(ignoresClose, transport.ErrTimeout)
	for _, c := range []net.Conn{noHandshake, websocket.NetConn(t.Context(), neverOpens, websocket.MessageBinary)} {
		var closed atomic.Bool
		go func() {
			_, _ = io.Copy(io.Discard, c)
			closed.Store(true)
		}()
		h.await("the server to close the socket", closed.Load)
	}
}

func TestAClientThatSendsAndNeverReadsIsClosed(t *testing.T) {
	t.Parallel()
	h := onSockets(t, sockets.NewPatient(sockets.Config{}).HurryKeepAlive(), "")
	s := h.listen()
	raw := rawClient(t, s, openRecord)
	accepted, emptyDatagram := h.accepted(s), []byte{1}
	h.await("Closed", func() bool {
		_ = raw.Write(t.Context(), websocket.MessageBinary, emptyDatagram)
		for range 100 {
			accepted.SendDatagram(make([]byte, transport.MaxDatagram))
		}
		return accepted.received().closed
	})
	h.expectError(accepted, transport.ErrTimeout)
}

func TestAClientThatIsHeardHearsBackWithoutAPing(t *testing.T) {
	t.Parallel()
	h := onSockets(t, sockets.NewPatient(sockets.Config{}).HurryKeepAlive(), "")
	const pongRecord = 5
	raw := rawClient(t, h.listen(), openRecord)
	defer func() { _ = raw.CloseNow() }()
	for {
		if _, got, err := raw.Read(t.Context()); err != nil {
			t.Fatal(err)
		} else if slices.Contains(got, pongRecord) {
			return
		}
	}
}

func TestADialToASilentServerTimesOut(t *testing.T) {
	t.Parallel()
	silent := value(net.Listen("tcp", "127.0.0.1:0"))
	defer silent.Close()
	h := onSockets(t, sockets.NewPatient(sockets.Config{}).HurryHandshake(), "")
	h.expectError(h.dial("ws://"+silent.Addr().String()), transport.ErrTimeout)
}

func TestABrokenStreamClosesItsConnectionWithAnError(t *testing.T) {
	h := onSockets(t, sockets.NewPatient(sockets.Config{}), "")
	s := h.listen()
	for name, rest := range map[string][]byte{
		"a second open": openRecord, "an unknown kind": {7}, "an endless header": {0x80, 0x80, 0x80}, "a huge message": {0xf8, 0xff, 0x7f},
	} {
		rawClient(t, s, append([]byte{openRecord[0]}, rest...))
		if err := h.closeError(h.accepted(s)); err == nil || errors.Is(err, transport.ErrTimeout) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	vanishing := rawClient(t, s, openRecord)
	accepted := h.accepted(s)
	_ = vanishing.CloseNow()
	if h.closeError(accepted) == nil {
		t.Error("a client that vanished closed in order")
	}
}

func TestAFailedTLSHandshakeLogsNothing(t *testing.T) {
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	h := onSockets(t, sockets.NewPatient(secure()), "")
	s := h.listen()
	c := value(net.Dial("tcp", hostPort(s)))
	defer c.Close()
	value(c.Write([]byte("this is not TLS")))
	_, _ = io.Copy(io.Discard, c) // net/http would log before it closes the socket
	if logged.Len() > 0 {
		t.Error(logged.String())
	}
}
