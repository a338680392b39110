//go:build !js

package sockets_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"log"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/simulated"
	"github.com/diorama/diorama/internal/transport/sockets"
)

// TestMain checks for leaked goroutines. It allows them longer to end than goleak does, since the machine may be busy.
func TestMain(m *testing.M) {
	m.Run()
	for start := time.Now(); goleak.Find() != nil; {
		if time.Since(start) > time.Minute {
			log.Fatal(goleak.Find())
		}
	}
}

const (
	overWebSocket = "/?transport=websocket"
	overQUIC      = "/?transport=quic"
)

func value[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func onSockets(t *testing.T, n transport.Network, query string) *harness {
	return &harness{t, n, time.Sleep, query}
}

func onSimulated(t *testing.T, c simulated.Conditions) *harness {
	n := value(simulated.New(1, c))
	return &harness{t, n.Host(""), n.Advance, ""}
}

// secure returns a configuration that serves a certificate for loopback, and trusts it.
func secure() sockets.Config {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	der := value(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	roots := x509.NewCertPool()
	roots.AddCert(value(x509.ParseCertificate(der)))
	return sockets.Config{Certificate: &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, Roots: roots}
}

type server struct {
	transport.Listener
	accepted chan *recorder
}

func (h *harness) listen() server {
	accepted := make(chan *recorder, 16)
	l := value(h.network.Listen("", func(c transport.Conn) transport.Handler {
		r := &recorder{Conn: c, t: h.T}
		accepted <- r
		return r
	}))
	h.Cleanup(func() {
		if err := l.Close(); err != nil {
			h.Error(err)
		}
	})
	return server{l, accepted}
}

func (h *harness) accepted(s server) *recorder {
	h.Helper()
	h.await("a connection", func() bool { return len(s.accepted) > 0 })
	return <-s.accepted
}

func (h *harness) pair() (dialled, accepted *recorder) {
	s := h.listen()
	return h.dial(s.URL()), h.accepted(s)
}

func TestEveryNetworkKeepsTheContract(t *testing.T) {
	bad := simulated.Conditions{Delay: 5 * time.Millisecond, Jitter: 5 * time.Millisecond, Loss: 0.2, Reorder: 0.1, Duplicate: 0.1}
	plain := func() *sockets.Network { return sockets.NewPatient(sockets.Config{}) }
	for _, network := range []struct {
		name  string
		lossy bool
		start func(*testing.T) *harness
	}{
		{"simulated", true, func(t *testing.T) *harness { return onSimulated(t, bad) }},
		{"simulated without datagrams", false, func(t *testing.T) *harness {
			return onSimulated(t, simulated.Conditions{Loss: 0.2, NoDatagrams: true})
		}},
		{"WebSocket", false, func(t *testing.T) *harness { return onSockets(t, plain(), overWebSocket) }},
		{"WebSocket with TLS", false, func(t *testing.T) *harness { return onSockets(t, sockets.NewPatient(secure()), overWebSocket) }},
		{"QUIC", true, func(t *testing.T) *harness { return onSockets(t, plain(), overQUIC) }},
		{"QUIC with TLS", true, func(t *testing.T) *harness { return onSockets(t, sockets.NewPatient(secure()), overQUIC) }},
		{"degraded QUIC", true, func(t *testing.T) *harness {
			return onSockets(t, value(simulated.Degrade(plain(), 1, simulated.Conditions{Delay: 2 * time.Millisecond, Loss: 0.05})), overQUIC)
		}},
	} {
		for _, c := range contract {
			t.Run(network.name+"/"+c.name, func(t *testing.T) { c.check(network.start(t), network.lossy) })
		}
	}
}

var contract = []struct {
	name  string
	check func(h *harness, lossy bool)
}{
	{"messages arrive once and in order, from before the connection opens", func(h *harness, _ bool) {
		s, messages := h.listen(), messagesOfEverySize()
		dialled := h.dial(s.URL())
		sendAll(dialled, messages)
		accepted := h.accepted(s)
		sendAll(accepted, messages)
		h.expectMessages(accepted, messages)
		h.expectMessages(dialled, messages)
		h.await("the queues to empty", func() bool { return dialled.Queued()+accepted.Queued() == 0 })
	}},
	{"datagrams of the least and the greatest size arrive whole", func(h *harness, lossy bool) {
		dialled, accepted := h.pair()
		for _, ends := range [][2]*recorder{{dialled, accepted}, {accepted, dialled}} {
			for _, datagram := range [][]byte{{}, bytes.Repeat([]byte{9}, transport.MaxDatagram)} {
				h.await("a datagram", func() bool {
					ends[0].SendDatagram(datagram)
					return slices.ContainsFunc(ends[1].received().datagrams, func(got []byte) bool { return bytes.Equal(got, datagram) })
				})
			}
			if ends[0].Lossy() != lossy || len(ends[1].received().messages) > 0 {
				h.Errorf("Lossy is %v, and %d messages arrived", ends[0].Lossy(), len(ends[1].received().messages))
			}
		}
	}},
	{"a flood of datagrams leaves the connection open", func(h *harness, _ bool) {
		dialled, accepted := h.pair()
		for range 2 * transport.MaxQueued / 1000 {
			dialled.SendDatagram(make([]byte, 1000))
		}
		dialled.Send([]byte("after"))
		h.expectMessages(accepted, [][]byte{[]byte("after")})
	}},
	{"Close sends what waits, even before the connection opens, and nothing later", func(h *harness, _ bool) {
		s, messages := h.listen(), messagesOfEverySize()
		dialled := h.dial(s.URL())
		sendAll(dialled, messages)
		dialled.Close()
		dialled.Send([]byte("too late"))
		accepted := h.accepted(s)
		h.expectOrderlyClose(dialled, accepted)
		h.expectMessages(accepted, messages)
	}},
	{"both ends may close at once", func(h *harness, _ bool) {
		dialled, accepted := h.pair()
		dialled.Close()
		accepted.Close()
		h.expectOrderlyClose(dialled, accepted)
	}},
	{"closing a listener sends what waits, and refuses the next dial", func(h *harness, _ bool) {
		s, messages := h.listen(), messagesOfEverySize()
		dialled, accepted := h.dial(s.URL()), h.accepted(s)
		sendAll(accepted, messages)
		if err := s.Close(); err != nil {
			h.Error(err)
		}
		h.expectOrderlyClose(dialled, accepted)
		h.expectMessages(dialled, messages)
		if h.closeError(h.dial(s.URL())) == nil {
			h.Error("a dial to a closed listener gave no error")
		}
	}},
	{"an oversized message closes the connection, and not from within Send", func(h *harness, _ bool) {
		dialled, accepted := h.pair()
		dialled.mu.Lock()
		dialled.Send(make([]byte, transport.MaxMessage+1))
		dialled.mu.Unlock()
		h.expectError(dialled, transport.ErrTooLarge)
		_ = h.closeError(accepted)
		h.expectMessages(accepted, nil)
	}},
	{"an oversized datagram closes the connection", func(h *harness, _ bool) {
		dialled, _ := h.pair()
		dialled.SendDatagram(make([]byte, transport.MaxDatagram+1))
		h.expectError(dialled, transport.ErrTooLarge)
	}},
	{"a sender that outruns the receiver is closed", func(h *harness, _ bool) {
		dialled, accepted := h.pair()
		accepted.mu.Lock() // its handler blocks
		for range 64 << 20 / transport.MaxMessage {
			dialled.Send(make([]byte, transport.MaxMessage))
		}
		accepted.mu.Unlock()
		h.expectError(dialled, transport.ErrBacklog)
	}},
	{"a timer fires, and not early", func(h *harness, _ bool) {
		var firedAt atomic.Int64
		start := h.network.Now()
		h.network.AfterFunc(5*time.Millisecond, func() { firedAt.Store(int64(h.network.Now())) })
		h.await("the timer", func() bool { return firedAt.Load() != 0 })
		if after := time.Duration(firedAt.Load()) - start; after < 5*time.Millisecond {
			h.Errorf("the timer fired after %v", after)
		}
	}},
}

func (h *harness) expectError(r *recorder, want error) {
	h.Helper()
	if err := h.closeError(r); !errors.Is(err, want) {
		h.Errorf("the connection closed with %v, and should have with %v", err, want)
	}
}
