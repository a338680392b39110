package rollback_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"math/big"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/internal/testing/must"
)

// selfSigned returns a certificate for loopback, and a pool that trusts it.
func selfSigned() (tls.Certificate, *x509.CertPool) {
	key := must.Get(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	der := must.Get(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	roots := x509.NewCertPool()
	roots.AddCert(must.Get(x509.ParseCertificate(der)))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, roots
}

func TestTwoPeersPlayOverLoopbackSocketsUnderStart(t *testing.T) {
	games := [2]*game.Game{arena(1), arena(2)}
	certificate, roots := selfSigned()
	host, err := rollback.Host(games[0], rollback.Certificate(certificate))
	if errors.Is(err, errors.ErrUnsupported) {
		t.Skip(err)
	}
	must.OK(t, err)
	defer host.Close()
	if !strings.HasPrefix(host.URL(), "wss://127.0.0.1:") {
		t.Errorf("the URL is %s", host.URL())
	}
	guest := must.Get(rollback.Join(games[1], host.URL(), rollback.Trust(roots)))
	defer guest.Close()

	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	var hashes [2]uint64
	var shots [2]int
	var hashed, running sync.WaitGroup
	for i, m := range []*rollback.Match{host, guest} {
		g := games[i]
		hashed.Add(1)
		done := sync.OnceFunc(hashed.Done)
		// On a busy machine the tap may come after a whole window of prediction and two frames of catching up.
		must.OK(t, m.HashAt(90, func(hash uint64) { hashes[i] = hash; done() }))
		eventbus.Subscribe(g.EventBus(), func(shot) { shots[i]++ }, eventbus.Confirmed())
		eventbus.Subscribe(g.Local().EventBus(), func(e rollback.Confirmed) {
			if e.Tick == 1 {
				(&peer{Game: g}).tap("fire")
			}
		})
		running.Go(func() {
			defer done()
			if err := g.Start(ctx); !errors.Is(err, context.Canceled) {
				t.Errorf("peer %d: %v", i, err)
			}
		})
	}
	hashed.Wait()
	cancel()
	running.Wait()
	if hashes[0] != hashes[1] || hashes[0] == 0 || shots != [2]int{2, 2} {
		t.Errorf("the hashes are %x, and the peers saw %v shots", hashes, shots)
	}
}
