//go:build !js

package rollback_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/game/rollback/lag"
	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/sockets"
)

// messageCounter is a server's handler that answers nothing.
type messageCounter struct{ count atomic.Int32 }

func (c *messageCounter) Message([]byte) { c.count.Add(1) }
func (*messageCounter) Datagram([]byte)  {}
func (*messageCounter) Closed(error)     {}

func TestCloseWaitsForTheGoodbyeToCrossAddedLag(t *testing.T) {
	const delay = 400 * time.Millisecond
	var server messageCounter
	listener := must.Get(sockets.New(sockets.Config{}).Listen("", func(transport.Conn) transport.Handler { return &server }))
	defer listener.Close()
	m := must.Get(rollback.HostOnRelay(arena(1), listener.URL(), rollback.Over(must.Get(lag.New(simnet.Conditions{Delay: delay})))))
	start := time.Now()
	m.Close()
	// Close may give up on a machine that is too busy, but not before its time.
	if got := server.count.Load(); got != 2 && time.Since(start) < transport.CloseTimeout {
		t.Errorf("Close returned after %v, when %d of the hello and the goodbye had arrived", time.Since(start), got)
	}
}
