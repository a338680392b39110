package rollback

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/diorama/diorama/internal/transport"
)

// maxFarewell is the longest that leaving a match waits for the host or relay to hear of it.
const maxFarewell = 250 * time.Millisecond

// farewellNetwork is real sockets, on which a peer that leaves can wait for its connection to close. A program often
// exits right after leaving. If its last message had not gone out by then, the other players would stall until a timeout.
type farewellNetwork struct {
	transport.Network
	latest atomic.Pointer[closeNotifier]
}

// closeNotifier is a handler that closes a channel when its connection closes.
type closeNotifier struct {
	transport.Handler
	closed chan struct{}
}

func (h *closeNotifier) Closed(err error) {
	close(h.closed)
	h.Handler.Closed(err)
}

func (n *farewellNetwork) Dial(url string, h transport.Handler) transport.Conn {
	notifier := &closeNotifier{h, make(chan struct{})}
	n.latest.Store(notifier)
	return n.Network.Dial(url, notifier)
}

// wait returns once the latest connection, if there is one, has closed. A browser closes a page's sockets itself.
func (n *farewellNetwork) wait() {
	if h := n.latest.Load(); h != nil && runtime.GOOS != "js" {
		select {
		case <-h.closed:
		case <-time.After(maxFarewell):
		}
	}
}
