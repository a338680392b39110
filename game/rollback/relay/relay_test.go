//go:build !js

package relay_test

import (
	"bytes"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/game/rollback/relay"
	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/sockets"
)

func value[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// player is a client that answers requests for its state, and submits one input in each poll.
type player struct {
	*room.Client
	state []byte
}

func dial(network transport.Network, url string, creates bool) *player {
	config := room.Config{Network: network, URL: url, TickRate: 60, LocalPlayers: 1}
	if creates {
		config.Create = &room.Settings{Players: 2, WaitFor: 2}
	}
	return &player{Client: value(room.Dial(config)), state: []byte{0}}
}

func (p *player) receive() {
	for _, e := range p.Poll(max(p.NextTick(), 1) - 1) {
		switch e := e.(type) {
		case room.StateWanted:
			p.SendState(e.Request, p.Confirmed(), p.state)
		case room.StateLoaded:
			p.state = e.State
		}
	}
}

func (p *player) poll(input []byte) {
	p.receive()
	p.Ready()
	p.Submit([][]byte{input})
	p.Flush()
}

func pollUntil(t *testing.T, done func() bool, players ...*player) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		for i, p := range players {
			if p.poll([]byte{byte(i)}); time.Since(start) > time.Minute {
				t.Fatalf("timed out in phase %d, with the error %v", p.Phase(), p.Err())
			}
		}
	}
}

// testCertificate returns the standard library's certificate for 127.0.0.1, and a pool that trusts it.
func testCertificate() (*tls.Certificate, *x509.CertPool) {
	server := httptest.NewTLSServer(nil)
	server.Close()
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	return &server.TLS.Certificates[0], roots
}

func TestTwoPeersPlayOverSockets(t *testing.T) {
	certificate, roots := testCertificate()
	for _, c := range []struct {
		name, prefix, query string
		certificate         *tls.Certificate
	}{
		{"websocket", "ws://127.0.0.1:", "?transport=websocket", nil},
		{"quic", "ws://127.0.0.1:", "?transport=quic", nil},
		{"tls", "wss://127.0.0.1:", "", certificate},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := value(relay.Listen(relay.Config{Certificate: c.certificate, Timeout: time.Minute}))
			defer r.Close()
			if !strings.HasPrefix(r.URL(), c.prefix) {
				t.Fatalf("the URL is %s", r.URL())
			}
			network, url := sockets.New(sockets.Config{Roots: roots}), room.URL(r.URL()+c.query, room.NewCode())
			a := dial(network, url, true)
			a.state = make([]byte, 2<<20)
			_, _ = rand.Read(a.state)
			pollUntil(t, func() bool { return a.Phase() != room.Connecting }, a)
			b := dial(network, url, false)
			pollUntil(t, func() bool { return min(a.Confirmed(), b.Confirmed()) >= 100 }, a, b)
			if !bytes.Equal(a.state, b.state) || !slices.Equal(a.Input(100, 2).Data, []byte{1}) || !slices.Equal(b.Input(100, 1).Data, []byte{0}) {
				t.Error("the state or an input did not arrive")
			}
			if stats := r.Stats(); stats != (relay.Stats{Rooms: 1, Connections: 2}) {
				t.Errorf("the relay holds %+v", stats)
			}

			if err := r.Close(); err != nil {
				t.Error(err)
			}
			pollUntil(t, func() bool { return a.Err() != nil && b.Err() != nil }, a, b)
			if !errors.Is(a.Err(), wire.HubClosed) || !errors.Is(b.Err(), wire.HubClosed) {
				t.Errorf("after the relay has closed, the errors are %v and %v", a.Err(), b.Err())
			}
		})
	}
}

func TestAFullRelaySaysSoOverSockets(t *testing.T) {
	r := value(relay.Listen(relay.Config{MaxConnections: 1}))
	defer r.Close()
	network, url := sockets.New(sockets.Config{}), room.URL(r.URL(), room.NewCode())
	a := dial(network, url, true)
	defer a.Close()
	pollUntil(t, func() bool { return a.Phase() != room.Connecting }, a)
	b := dial(network, url, false)
	pollUntil(t, func() bool { return b.Err() != nil }, a, b)
	if !errors.Is(b.Err(), room.ErrLimit) || !strings.Contains(b.Err().Error(), "1 connections") {
		t.Errorf("the error is %v", b.Err())
	}
}

func TestABadConfigNamesItsField(t *testing.T) {
	for field, config := range map[string]relay.Config{
		"MaxRooms":       {MaxRooms: -1},
		"MaxConnections": {MaxConnections: -1},
		"MaxState":       {MaxState: 1 << 30},
		"Timeout":        {Timeout: time.Millisecond},
		"RejoinTime":     {RejoinTime: -1},
		"Certificate":    {Certificate: &tls.Certificate{}, Network: value(simnet.New(1, simnet.Conditions{}))},
	} {
		if _, err := relay.Listen(config); !errors.Is(err, relay.ErrConfig) || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: the error is %v", field, err)
		}
	}
}

func TestARelayLinksNoGameCode(t *testing.T) {
	const module = "github.com/diorama/diorama/"
	ours := 0
	for pkg := range strings.FieldsSeq(string(value(exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()))) {
		if pkg, ok := strings.CutPrefix(pkg, module); ok {
			if ours++; !strings.HasPrefix(pkg, "internal/transport") && !strings.HasPrefix(pkg, "game/rollback/") {
				t.Errorf("it links %s", pkg)
			}
		}
	}
	if ours == 0 {
		t.Error("go list named none of this module's packages")
	}
}
