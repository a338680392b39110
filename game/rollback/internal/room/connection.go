package room

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/internal/transport"
)

const (
	// connectTimeout is how long the first connection may take, before the hub has said what its timeout is.
	connectTimeout = 10 * time.Second
	// The wait before another attempt to reconnect doubles from firstRetry to lastRetry.
	firstRetry, lastRetry = 100 * time.Millisecond, 2 * time.Second
	// longestPoll is the most silence that one Poll counts. The hub speaks only when it is spoken to or has input,
	// so the time for which the game did not poll says nothing about the connection.
	longestPoll = 250 * time.Millisecond
	// maxInbox is how many bytes may wait for a Poll. Datagrams are dropped beyond an eighth of it.
	maxInbox = 16 << 20
)

// connection is the client's succession of connections to the hub. It notices silence, and times the attempts to reconnect.
type connection struct {
	wire.Sender // Conn is nil between connections
	network     transport.Network
	url         string
	inbox       *inbox
	spare       batch

	timeout, rejoinTime time.Duration
	silence             time.Duration
	// lostAt is when the last connection that the hub had welcomed ended.
	lostAt, retryAt, retryDelay time.Duration
}

func (c *connection) dial(hello *wire.Hello) {
	c.inbox, c.silence = &inbox{network: c.network}, 0
	c.Conn = c.network.Dial(c.url, c.inbox)
	c.Restart(wire.AllSeats, 0)
	c.Send(hello)
}

// receive returns what has arrived since the last call, and the error that ended the connection after that, if any.
func (c *connection) receive(sinceLastPoll time.Duration) (*batch, error) {
	err := c.inbox.swap(&c.spare)
	if c.silence += min(sinceLastPoll, longestPoll); len(c.spare.arrivals) > 0 {
		c.silence = 0
	} else if err == nil && c.silence > c.timeout {
		err = transport.ErrTimeout
	}
	return &c.spare, err
}

// hangUp closes the connection, if there is one, and sets the time of the next attempt.
func (c *connection) hangUp(now time.Duration) {
	if c.Conn != nil {
		c.Conn.Close()
	}
	c.Conn, c.inbox = nil, nil
	c.retryAt, c.retryDelay = now+c.retryDelay, min(max(2*c.retryDelay, firstRetry), lastRetry)
}

// batch holds messages and datagrams in order of arrival.
type batch struct {
	arrivals []arrival
	data     []byte
}

// arrival is the part data[start:end] of a batch.
type arrival struct {
	start, end int
	at         time.Duration
}

const arrivalSize = 24

// inbox is the handler of one connection. It keeps what arrives, on any goroutine, for the next Poll.
type inbox struct {
	network transport.Network
	mu      sync.Mutex
	batch   batch
	err     error
}

func (in *inbox) Message(data []byte) {
	if !in.add(data, maxInbox) {
		in.Closed(fmt.Errorf("more than %d bytes arrived between two polls", maxInbox))
	}
}

func (in *inbox) Datagram(data []byte) {
	if wire.IsPacket(data) {
		in.add(data, maxInbox/8)
	}
}

func (in *inbox) add(data []byte, limit int) bool {
	now := in.network.Now()
	in.mu.Lock()
	defer in.mu.Unlock()
	b := &in.batch
	if in.err != nil || len(b.data)+len(data)+arrivalSize*len(b.arrivals) > limit {
		return false
	}
	b.arrivals = append(b.arrivals, arrival{start: len(b.data), end: len(b.data) + len(data), at: now})
	b.data = append(b.data, data...)
	return true
}

func (in *inbox) Closed(err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.err = cmp.Or(in.err, err, errHungUp)
}

var errHungUp = errors.New("the other end closed the connection")

// swap exchanges the batch that has arrived for a used one, and returns the error that ended the connection, if any.
func (in *inbox) swap(b *batch) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.batch, *b = batch{arrivals: b.arrivals[:0], data: b.data[:0]}, in.batch
	return in.err
}
