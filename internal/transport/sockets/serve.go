package sockets

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/diorama/diorama/internal/transport"
)

// socket is a WebSocket or QUIC connection, with a reliable stream of bytes. Its methods may block.
type socket interface {
	// read returns the next bytes of the stream, which are valid until the next call.
	read() ([]byte, error)
	write(stream []byte) error
	// close closes the socket at once, and makes the other methods return.
	close()
}

// datagramSocket is a socket that also has datagrams.
type datagramSocket interface {
	socket
	readDatagram() ([]byte, error)
	writeDatagram(datagram []byte) error
}

// errClosedByPeer stops the decoder at a closeRecord.
var errClosedByPeer = errors.New("closed by the other end")

// receiver is the part of a conn that delivers what arrives.
type receiver struct {
	// delivering makes the calls to the handler one at a time, since a datagramSocket has two readers.
	delivering sync.Mutex
	handler    transport.Handler // nil on an accepted connection until its openRecord arrives
	accept     func(transport.Conn) transport.Handler
	// heard is set by whatever arrives once the connection is open, and cleared by each keep-alive check.
	heard atomic.Bool
}

// serve runs the connection until it has ended and its socket is closed. The calling goroutine reads the stream.
func (c *conn) serve(w socket) {
	var running sync.WaitGroup
	defer running.Wait()
	if d, ok := w.(datagramSocket); ok {
		c.lossy.Store(true)
		running.Go(func() { c.readDatagrams(d) })
		running.Go(func() { c.writeDatagrams(d) })
	}
	running.Go(func() { c.stream.drain(w.write) })
	running.Go(func() {
		c.keepAlive()
		w.close()
	})
	c.end(c.readStream(w))
}

// readStream returns nil after an orderly close by either end.
func (c *conn) readStream(w socket) error {
	var decoder recordDecoder
	deliver := c.deliver
	for {
		chunk, readErr := w.read()
		switch err := decoder.decode(chunk, deliver); {
		case errors.Is(err, errClosedByPeer):
			return nil
		case err != nil:
			return err
		case readErr != nil && c.closing.Load():
			return nil
		case readErr != nil:
			return fmt.Errorf("the connection was lost: %w", readErr)
		case c.handler != nil && len(chunk) > 0:
			c.heard.Store(true)
		}
	}
}

func (c *conn) readDatagrams(w datagramSocket) {
	for {
		datagram, err := w.readDatagram()
		if err != nil {
			return
		}
		if len(datagram) > transport.MaxDatagram {
			c.end(transport.ErrTooLarge)
			return
		}
		c.delivering.Lock()
		// A datagram that overtakes the openRecord is lost.
		if c.handler != nil && !c.closing.Load() {
			c.heard.Store(true)
			c.handler.Datagram(datagram)
		}
		c.delivering.Unlock()
	}
}

func (c *conn) writeDatagrams(w datagramSocket) {
	var decoder recordDecoder
	write := func(_ recordKind, datagram []byte) error { return w.writeDatagram(datagram) }
	c.datagrams.drain(func(records []byte) error { return decoder.decode(records, write) })
}

func (c *conn) deliver(kind recordKind, payload []byte) error {
	c.delivering.Lock()
	defer c.delivering.Unlock()
	switch {
	case kind == closeRecord:
		return errClosedByPeer
	case c.closing.Load():
	case (kind == openRecord) != (c.handler == nil):
		return errProtocol
	case kind == openRecord:
		c.handler = c.accept(c)
	case kind == messageRecord:
		c.handler.Message(payload)
	case kind == datagramRecord:
		c.handler.Datagram(payload)
	case kind == pingRecord:
		c.enqueue(c.stream, transport.MaxQueued, pongRecord, nil)
	}
	return nil
}

// keepAlive pings a quiet peer, and ends the connection if the peer stays silent or stops reading.
// It returns once the connection has ended.
//
// The peer answers from its reader and needs no timer, which a browser would throttle in a hidden tab.
// Silence is counted in checks and not by the clock, so a process that was suspended does not blame its peers.
func (c *conn) keepAlive() {
	ticker := time.NewTicker(c.network.times.keepAlive)
	defer ticker.Stop()
	var silence, stall time.Duration
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-ticker.C:
		}
		// A peer that is heard gets a pong unasked, because its own pings may wait behind a long transfer.
		kind := pingRecord
		if silence += transport.KeepAlivePeriod; c.heard.Swap(false) {
			silence, kind = 0, pongRecord
		}
		if stall += transport.KeepAlivePeriod; !c.stream.stalled() {
			stall = 0
		}
		if max(silence, stall) >= transport.IdleTimeout {
			c.end(transport.ErrTimeout)
		}
		c.enqueue(c.stream, transport.MaxQueued, kind, nil)
	}
}
