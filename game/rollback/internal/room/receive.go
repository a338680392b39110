package room

import (
	"errors"
	"fmt"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

// receive handles everything that has arrived, and the end of the connection.
func (c *Client) receive(now, sinceLastPoll time.Duration) {
	batch, lost := c.conn.receive(sinceLastPoll)
	for _, a := range batch.arrivals {
		m, err := c.codec.Decode(batch.data[a.start:a.end])
		if err == nil {
			err = c.handle(m, a.at)
		}
		if err == nil && c.history.size() > MaxBacklog {
			err = fmt.Errorf("%w: more than %d bytes of input wait to be run", ErrLimit, MaxBacklog)
		}
		if err != nil {
			c.confirmAndEmitEvents() // What came before a refusal still counts.
			if c.phase == Connecting && c.hello.Rejoin && errors.Is(err, ErrLimit) {
				c.lose(err, now) // A busy hub may have room at the next attempt.
			} else {
				c.fail(err)
			}
			return
		}
	}
	c.confirmAndEmitEvents()
	if lost != nil {
		c.lose(lost, now)
	}
}

// confirmAndEmitEvents confirms ticks, and makes the events that were waiting for that.
func (c *Client) confirmAndEmitEvents() {
	c.history.confirm()
	c.download.acknowledge(&c.conn.Sender)
	if event := c.download.finish(c.history.confirmed); event != nil {
		if c.events = append(c.events, event); c.phase == Loading {
			c.phase, c.hello.HasState = Watching, true
		}
	}
	if c.hello.HasState {
		c.events = c.uploads.announce(c.events, c.history.confirmed)
	}
}

func (c *Client) handle(m wire.Message, at time.Duration) error {
	switch m := m.(type) {
	case *wire.Refusal:
		return m.Err()
	case *wire.Welcome:
		return c.welcome(m)
	case *wire.Packet:
		if c.phase != Connecting { // A datagram may overtake the welcome.
			c.conn.Acknowledge(m)
			c.history.receive(m, c.playingSeats())
			c.timing.receive(m, at)
		}
		return nil
	}
	if c.phase == Connecting {
		return fmt.Errorf("%w: a %T before the welcome", ErrProtocol, m)
	}
	switch m := m.(type) {
	case *wire.SpanChange:
		return c.changeSpans(m)
	case *wire.Desync:
		if c.download.wanted != nil {
			return fmt.Errorf("%w: a desync while a state is on its way", ErrProtocol)
		}
		c.download.wanted = &wire.Request{Tick: m.Tick, Exact: true}
		c.events = append(c.events, Desync{Tick: m.Tick, OtherPlayers: m.Other.Players()})
	case *wire.Offer:
		return c.download.start(m)
	case *wire.Chunk:
		return c.download.add(m)
	case *wire.Request:
		c.uploads.request(m, &c.conn.Sender)
	case *wire.ChunkAck:
		c.uploads.acknowledge(m, at)
	case *wire.Cancel:
		c.uploads.remove(m.ID)
	default:
		return fmt.Errorf("%w: a hub may not send a %T", ErrProtocol, m)
	}
	return nil
}

func (c *Client) welcome(w *wire.Welcome) error {
	confirmed := c.history.confirmed
	if c.phase != Connecting || w.Seats.Count() != c.hello.LocalPlayers || c.hello.Rejoin && w.Seats != c.seats ||
		w.Base < confirmed || w.Resumed && (!c.hello.HasState || w.Base != confirmed) {
		return fmt.Errorf("%w: a welcome that does not answer the hello", ErrProtocol)
	}
	c.seats, c.players, c.capacity, c.started = w.Seats, w.Seats.Players(), w.Capacity, w.Started
	c.conn.timeout, c.conn.rejoinTime, c.conn.retryDelay, c.uploads.maxState = w.Timeout, w.RejoinTime, 0, w.MaxState
	if w.Resumed {
		c.phase = Watching
		if c.hello.Rejoin {
			c.history.markChanged(confirmed + 1)
		}
	} else {
		c.phase, c.history = Loading, inputHistory{}
		c.download.wanted = &wire.Request{Tick: w.Base}
	}
	c.history.restart(w.Base)
	c.hello.Create, c.hello.Rejoin, c.hello.HasState = false, true, w.Resumed
	return nil
}

// changeSpans records joins and leaves. The hub starts all of a client's streams in one change, and ends them in one.
func (c *Client) changeSpans(change *wire.SpanChange) error {
	c.history.changes++
	var opened, ended wire.Seats
	for _, s := range change.Spans {
		if err := c.history.applySpan(s, c.phase == Loading); err != nil {
			return err
		}
		c.started = true
		if s.End == wire.Open {
			opened |= 1 << s.Seat & c.seats
		} else {
			ended |= 1 << s.Seat & c.playingSeats()
		}
	}
	switch {
	case opened == 0 && ended == 0:
		return nil
	case opened == c.seats && c.phase == AwaitingSeat:
		return c.takeSeats()
	case ended == c.seats && opened == 0:
		c.phase = Watching
		for _, s := range change.Spans {
			if c.seats.Has(s.Seat) {
				c.history.logs[s.Seat].Truncate(s.End - 1)
			}
		}
		return nil
	}
	return fmt.Errorf("%w: a join or a leave of only some local players, or a join that was not asked for", ErrProtocol)
}

func (c *Client) takeSeats() error {
	start := c.history.spans[c.players[0]-1].Newest().Start
	for seat := range c.seats.All() {
		log := &c.history.logs[seat]
		if log.Pad(start - 1); log.Last() >= start || c.history.spans[seat].Newest() != (wire.Span{Start: start, End: wire.Open}) {
			return fmt.Errorf("%w: player %d cannot start at tick %d", ErrProtocol, seat+1, start)
		}
	}
	c.conn.Restart(c.seats, start-1)
	c.phase, c.nextTick = Playing, start
	c.events = append(c.events, Seated{Tick: start})
	return nil
}

// lose handles the end of a connection: the client tries again if the hub has ever welcomed it, until the time to rejoin is over.
func (c *Client) lose(cause error, now time.Duration) {
	if c.phase != Connecting {
		c.phase, c.conn.lostAt = Connecting, now
	}
	if !c.hello.Rejoin || now-c.conn.lostAt > c.conn.rejoinTime {
		c.fail(fmt.Errorf("%w: %w", ErrConnection, cause))
		return
	}
	c.conn.hangUp(now)
	c.uploads.list, c.timing.others = nil, wire.RemoteClock{}
	if event := c.download.abandon(); event != nil {
		c.events = append(c.events, event)
	}
}

// fail closes the client for good.
func (c *Client) fail(err error) {
	if c.conn.Conn != nil {
		c.conn.Send(&wire.Goodbye{})
	}
	c.conn.hangUp(0)
	c.phase, c.err, c.uploads.list, c.download = Closed, err, nil, download{}
}
