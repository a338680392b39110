package rollback

import (
	"time"

	"github.com/diorama/diorama/internal/transport"
)

// maxCloseWait is the longest that leaving a match waits for the host or relay to hear of it.
const maxCloseWait = 250 * time.Millisecond

// closeWaitingNetwork lets a peer that leaves wait for its connection to close. A program often exits right
// after leaving. If its last message had not gone out by then, the other players would stall until a timeout.
type closeWaitingNetwork struct {
	transport.Network
	latest transport.Conn // nil until the first Dial
}

func (n *closeWaitingNetwork) Dial(url string, h transport.Handler) transport.Conn {
	n.latest = n.Network.Dial(url, h)
	return n.latest
}

// wait returns once the latest connection has closed. It returns at once on a simulated network, whose clock the caller advances.
func (n *closeWaitingNetwork) wait() {
	if conn, ok := n.latest.(transport.CloseWaiter); ok {
		conn.WaitClosed(maxCloseWait)
	}
}
