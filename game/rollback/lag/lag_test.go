//go:build !js

package lag_test

import (
	"errors"
	"log"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/diorama/diorama/game/rollback/lag"
	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/internal/transport"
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

// inbox passes on each message, and is closed with its connection.
type inbox chan string

func (i inbox) Message(m []byte) { i <- string(m) }
func (i inbox) Datagram([]byte)  {}
func (i inbox) Closed(error)     { close(i) }

func TestAMessageFromARealListenerIsDelayed(t *testing.T) {
	const delay = 100 * time.Millisecond
	l, err := sockets.New(sockets.Config{}).Listen("", func(c transport.Conn) transport.Handler {
		c.Send([]byte("welcome"))
		return make(inbox)
	})
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	net, err := lag.New(simnet.Conditions{})
	if err != nil {
		t.Fatal(err)
	}
	if err := net.Set(simnet.Conditions{Delay: delay, Loss: 0.1}); err != nil {
		t.Fatal(err)
	}
	start, received := time.Now(), make(inbox, 1)
	defer net.Dial(l.URL(), received).Close()
	if got := <-received; got != "welcome" || time.Since(start) < delay {
		t.Errorf("%q came after %v", got, time.Since(start))
	}
}

func TestAPercentageIsRefused(t *testing.T) {
	if _, err := lag.New(simnet.Conditions{Loss: 10}); !errors.Is(err, simnet.ErrConditions) {
		t.Error(err)
	}
}
