// Package room is a peer's side of a rollback match, with no game in it: inputs and states are opaque bytes.
// Package hub is the other side, and package wire describes the protocol between them.
//
// The input for tick T is what takes the state at T-1 to the state at T. Once for each tick of its clock, a peer does this:
//
//	for _, e := range c.Poll(tick) { ... }     // take in what has arrived
//	if from, ok := c.Mispredicted(); ok { ... } // roll back, if from <= tick
//	c.Submit(inputs)                           // while Playing, for each tick up to tick+1 plus the input delay
//	c.Flush()                                  // send
//	c.Input(tick+1, player)                    // for each player, and run the tick
//	c.Release(min(tick, c.Confirmed()))
package room

import (
	"fmt"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

// Client is one peer's connection to a room. One goroutine uses it, and no method blocks.
// What arrives takes effect only in [Client.Poll], so answers do not change between polls, except by the user's own calls.
//
// After a dropped connection the client reconnects by itself, for as long as the hub keeps its player numbers.
// Its players leave at a tick that the hub chooses. It comes back in Watching if the hub still has the inputs
// that it missed, and in Loading otherwise.
type Client struct {
	conn  connection
	codec wire.Codec
	// hello is what the next connection starts with. Its Rejoin is set by the first welcome.
	hello  wire.Hello
	phase  Phase
	err    error
	events []Event

	seats    wire.Seats
	players  []int
	capacity int
	started  bool
	nextTick uint64
	// unsentData is whether an input with data has been submitted since the last packet.
	unsentData bool

	history  inputHistory
	timing   timing
	uploads  uploads
	download download

	// The messages of steady play are kept here, so that sending them allocates nothing.
	packet wire.Packet
	report wire.Hash
}

// Dial starts to join or create a room, and returns at once. Its only error is [ErrConfig]; later ones come from [Client.Err].
func Dial(config Config) (*Client, error) {
	if err := config.validate(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrConfig, err)
	}
	url, code, err := splitURL(config.URL)
	if err != nil {
		return nil, err
	}
	c := &Client{
		hello: wire.Hello{
			Version: wire.Version, Code: code, Token: wire.NewSecret(),
			Build: []byte(config.Build), TickRate: config.TickRate, LocalPlayers: config.LocalPlayers,
		},
		timing: timing{tickRate: config.TickRate, polledAt: config.Network.Now()},
	}
	if s := config.Create; s != nil {
		c.hello.Create, c.hello.HasState, c.hello.Confirmed = true, true, s.Tick
		c.hello.Players, c.hello.WaitFor = s.Players, s.WaitFor
		c.history.restart(s.Tick)
	}
	c.conn = connection{Sender: wire.Sender{Codec: &c.codec, Logs: &c.history.logs}, network: config.Network, url: url, timeout: connectTimeout}
	c.conn.dial(&c.hello)
	return c, nil
}

// Poll takes in what has arrived, and returns the events, which are valid until the next Poll. Call it once
// for each tick of the clock in every phase, stalled or not. Tick is the newest tick that the game has run,
// predicted or not; it is used only for [Client.Ahead], here and on the other peers.
func (c *Client) Poll(tick uint64) []Event {
	now := c.conn.network.Now()
	sinceLastPoll := now - c.timing.polledAt
	c.timing.tick, c.timing.polledAt = tick, now
	clear(c.events)
	c.events = c.events[:0]
	if c.conn.Conn != nil {
		c.receive(now, sinceLastPoll)
	} else if c.phase == Connecting && now >= c.conn.retryAt {
		c.hello.Confirmed = c.history.confirmed
		c.conn.dial(&c.hello)
	}
	return c.events
}

// Flush sends what is due: submitted input, acknowledgements and chunks of states. Call it after every Poll,
// once that clock tick's input has been submitted. It sends 20 packets of input a second, however often it is called.
// An input with data goes at once, unless the packet before it also went early.
func (c *Client) Flush() {
	if !c.connected() {
		return
	}
	now, own := c.conn.network.Now(), c.playingSeats()
	if c.timing.packetDue(now, own != 0, c.unsentData) {
		c.packet, c.unsentData = wire.Packet{Segments: c.packet.Segments}, false
		c.history.acknowledge(&c.packet, own)
		c.timing.stamp(&c.packet, now, own != 0)
		c.conn.SendPacket(&c.packet, own, now)
	}
	c.uploads.send(&c.conn.Sender, now)
}

// Phase returns where the client stands.
func (c *Client) Phase() Phase {
	if c.phase == Connecting && c.hello.Rejoin && !c.hello.HasState {
		return Loading // The connection dropped while loading, so there are still no inputs to go on from.
	}
	return c.phase
}

// Err returns why the client is Closed, and nil in any other phase. It never contains the room's code.
func (c *Client) Err() error { return c.err }

// Players returns the numbers, from 1, of the local players, in the order that Submit takes their inputs.
// It is empty until the hub has answered, and never changes after that.
func (c *Client) Players() []int { return c.players }

// Capacity returns how many players the room holds, or 0 until the hub has answered.
func (c *Client) Capacity() int { return c.capacity }

// Started reports whether play has started: enough players were ready, and the hub gave them their first tick.
// Until then there is no tick to run or to predict.
func (c *Client) Started() bool { return c.started }

// Ready asks for a start tick for the local players, and moves from Watching to AwaitingSeat. The creator calls it too.
// It does nothing in other phases, or for a spectator. A peer that has held up the room more than once waits longer each time.
func (c *Client) Ready() {
	if c.phase == Watching && c.seats != 0 {
		c.phase = AwaitingSeat
		c.conn.Send(&wire.Ready{From: c.nextTick, Lead: c.timing.lead()})
	}
}

// NextTick returns the tick that the next Submit is for. It is meaningful only while Playing.
func (c *Client) NextTick() uint64 { return c.nextTick }

// CanSubmit reports whether the client is Playing and NextTick is at most [MaxAhead] past Confirmed.
func (c *Client) CanSubmit() bool {
	return c.phase == Playing && c.nextTick <= c.history.confirmed+MaxAhead
}

// Submit copies the local players' inputs for NextTick, one for each of [Client.Players], and advances NextTick.
// It does nothing and returns false unless CanSubmit. It panics for a wrong count, or an input of more than [MaxInput] bytes.
// [Client.Input] returns the inputs from now on, but the hub may still end the streams before them.
func (c *Client) Submit(inputs [][]byte) bool {
	if !c.CanSubmit() {
		return false
	}
	if len(inputs) != len(c.players) {
		panic(fmt.Sprintf("room: Submit was given %d inputs for %d local players", len(inputs), len(c.players)))
	}
	for i, input := range inputs {
		if len(input) > MaxInput {
			panic(fmt.Sprintf("room: the input of player %d has %d bytes, and may have %d", c.players[i], len(input), MaxInput))
		}
		c.history.logs[c.players[i]-1].Append(input)
		c.unsentData = c.unsentData || len(input) > 0
	}
	c.nextTick++
	return true
}

// Input returns what is known of a player, from 1 to [MaxPlayers], at a tick that has not been released and is later than
// the state that this peer started from. Up to Confirmed the answer is final, and the same on every peer.
// Past it, the answer is the best prediction, and [Client.Mispredicted] reports any change.
func (c *Client) Input(tick uint64, player int) Input { return c.history.input(tick, player-1) }

// Confirmed returns the newest tick for which no input, join or leave can still change. It never decreases.
// The hub must have had this peer's own input too, so it trails NextTick by at least a round trip to the hub.
func (c *Client) Confirmed() uint64 { return c.history.confirmed }

// Mispredicted returns the oldest tick for which Input may have changed since the previous call.
// The tick may be one that the game has not run yet. Empty inputs that arrive, and Submit, do not count.
func (c *Client) Mispredicted() (tick uint64, ok bool) {
	tick, c.history.mispredicted = c.history.mispredicted, 0
	return tick, tick != 0
}

// Release lets the client forget the inputs up to a tick, or up to Confirmed if that is older.
// A client that holds more than [MaxBacklog] closes with [ErrLimit].
func (c *Client) Release(tick uint64) { c.history.release(tick) }

// RTT returns the smoothed round-trip time to the hub, or 0 until it has been measured.
func (c *Client) RTT() time.Duration { return c.timing.rtt }

// Ahead returns by how many ticks the tick given to the last Poll is ahead of the mean of the other playing peers
// at the same instant, or 0 if there are none. Only the others' clocks are smoothed, so a change in this peer's speed
// shows at once. To stay in step, run at a speed of about 1 - 0.02*Ahead, within limits.
// A joiner sees a large negative number until it has caught up.
func (c *Client) Ahead() float64 { return c.timing.ahead() }

// ReportHash sends the hash of the state at a confirmed tick. All peers should report the same ticks, in rising order.
// Each report is a packet of its own, so once or twice a second is a good interval. The hub remembers a peer's last 256.
// Reports are dropped while there is no connection, and beyond 1,000 a second.
// Keep the state of the last few seconds' reports, for a [StateWanted] after a [Desync].
func (c *Client) ReportHash(tick, hash uint64) {
	if c.connected() && c.hello.HasState && tick <= c.history.confirmed && c.timing.hashDue() {
		c.report = wire.Hash{Tick: tick, Hash: hash}
		c.conn.Send(&c.report)
	}
}

// SendState answers a [StateWanted] with the state after a confirmed tick. The client keeps the slice, and only reads it.
// An empty state, one that is larger than the hub allows, or one of a tick that will not do counts as declined.
func (c *Client) SendState(request, tick uint64, state []byte) {
	c.uploads.answer(request, tick, c.history.confirmed, state, &c.conn.Sender)
}

// Sending reports whether a state is still wanted from this peer, or on its way to another.
func (c *Client) Sending() bool { return len(c.uploads.list) > 0 }

// Close leaves the room for good, and frees the local players' numbers. Input that was submitted is sent first.
func (c *Client) Close() {
	if c.phase != Closed {
		c.conn.SendReliably(c.playingSeats())
		c.fail(ErrClosed)
	}
}

func (c *Client) connected() bool { return c.phase != Connecting && c.phase != Closed }

// playingSeats returns the seats whose inputs this client supplies at present.
func (c *Client) playingSeats() wire.Seats {
	if c.phase == Playing {
		return c.seats
	}
	return 0
}
