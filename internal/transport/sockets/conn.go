package sockets

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/diorama/diorama/internal/transport"
)

// maxDatagramQueue is how many bytes of datagrams may wait for QUIC's congestion control. Later ones are dropped.
const maxDatagramQueue = 32 << 10

// conn implements [transport.Conn] over any [socket].
type conn struct {
	network *Network
	ctx     context.Context // done once the connection has ended
	cancel  context.CancelFunc

	stream, datagrams *outbox
	lossy             atomic.Bool

	// mu orders the records of the stream with Close, and guards the changes of the fields below.
	mu         sync.Mutex
	closing    atomic.Bool // Close was called or the connection has ended: nothing more is sent or delivered
	ended      bool
	err        error
	closeTimer *time.Timer

	receiver
}

func newConn(n *Network) *conn {
	c := &conn{network: n, stream: newOutbox(), datagrams: newOutbox()}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

func (c *conn) Send(message []byte) {
	if len(message) > transport.MaxMessage {
		c.end(transport.ErrTooLarge)
	} else if !c.enqueue(c.stream, transport.MaxQueued, messageRecord, message) {
		c.end(transport.ErrBacklog)
	}
}

func (c *conn) SendDatagram(datagram []byte) {
	switch {
	case len(datagram) > transport.MaxDatagram:
		c.end(transport.ErrTooLarge)
	case c.Lossy():
		c.enqueue(c.datagrams, maxDatagramQueue, datagramRecord, datagram)
	default:
		c.enqueue(c.stream, transport.MaxDatagramBacklog, datagramRecord, datagram)
	}
}

// enqueue reports false if the outbox is full. After Close it discards the record.
func (c *conn) enqueue(o *outbox, limit int, kind recordKind, payload []byte) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.closing.Load() || o.addWithin(limit, kind, payload)
}

func (c *conn) Lossy() bool { return c.lossy.Load() }

func (c *conn) Queued() int { return c.stream.queued() }

// Close sends a closeRecord, and leaves it to the other end to close the socket. Closing the socket here could
// lose the last messages: QUIC discards what is unacknowledged, and TCP resets a socket that has unread data.
func (c *conn) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closing.Swap(true) {
		c.stream.add(closeRecord, nil)
		c.closeTimer = time.AfterFunc(c.network.times.close, func() { c.end(transport.ErrTimeout) })
	}
}

// WaitClosed implements [transport.CloseWaiter]. A browser must not block, and closes a page's sockets itself.
func (c *conn) WaitClosed(limit time.Duration) {
	if runtime.GOOS != "js" {
		select {
		case <-c.ctx.Done():
		case <-time.After(limit):
		}
	}
}

// end makes the connection's goroutines stop and close the socket. The first call's error is the one that the handler gets.
func (c *conn) end(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		return
	}
	c.ended, c.err = true, err
	c.closing.Store(true)
	if c.closeTimer != nil {
		c.closeTimer.Stop()
	}
	c.stream.stop()
	c.datagrams.stop()
	c.cancel()
}

// reportClosed makes the last call to the handler. The connection must have ended, and its readers returned.
func (c *conn) reportClosed() {
	if c.handler != nil {
		c.handler.Closed(c.err)
	}
}
