package room

import (
	"slices"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

const (
	// uploadRate is the bytes of state a second that a client sends at most. It leaves half of the hub's limit for inputs.
	uploadRate = wire.MaxByteRate / 2
	// maxQueuedChunks is how much may wait in the connection when a chunk is sent. Inputs may have to wait behind it.
	maxQueuedChunks = 128 << 10
	minWindow       = 2 * wire.ChunkSize
	// targetQueueDelay is how much longer than the quickest round trip a chunk's may be before the window shrinks.
	targetQueueDelay = 50 * time.Millisecond
	// maxUploads is more than a hub with default limits ever asks of one peer at a time. Further requests are declined.
	maxUploads = 64
)

// uploads sends the game's state to other peers.
type uploads struct {
	list     []*upload
	rate     wire.Bucket
	maxState int
}

// upload answers one request.
//
// Queues in the kernel and in routers are hidden from the connection, and inputs would wait in them behind the chunks.
// So the window grows only while the chunks' round trips show no queue, as in LEDBAT.
type upload struct {
	request wire.Request
	// announced is whether the user has had the StateWanted event. State is nil until the user has answered it.
	announced           bool
	state               []byte
	sent, acked, window int
	// sentAt holds the time of each chunk in flight, at its number modulo the length.
	sentAt   [wire.MaxWindow / wire.ChunkSize]time.Duration
	quickest time.Duration
}

func (us *uploads) find(id uint64) *upload {
	for _, u := range us.list {
		if u.request.ID == id {
			return u
		}
	}
	return nil
}

func (us *uploads) remove(id uint64) {
	us.list = slices.DeleteFunc(us.list, func(u *upload) bool { return u.request.ID == id })
}

func (us *uploads) request(request *wire.Request, out *wire.Sender) {
	if len(us.list) == maxUploads {
		out.Send(&wire.Offer{ID: request.ID})
		return
	}
	us.list = append(us.list, &upload{request: *request, window: 2 * minWindow, quickest: time.Hour})
}

// announce appends an event for each new request whose tick has been confirmed.
func (us *uploads) announce(events []Event, confirmed uint64) []Event {
	for _, u := range us.list {
		if !u.announced && u.request.Tick <= confirmed {
			u.announced = true
			events = append(events, StateWanted{Request: u.request.ID, Tick: u.request.Tick, Exact: u.request.Exact})
		}
	}
	return events
}

// answer offers a state, or declines if it will not do.
func (us *uploads) answer(id, tick, confirmed uint64, state []byte, out *wire.Sender) {
	switch u := us.find(id); {
	case u == nil || u.state != nil:
	case len(state) == 0 || len(state) > us.maxState || !u.request.Allows(tick, confirmed):
		out.Send(&wire.Offer{ID: id})
		us.remove(id)
	default:
		u.state = state
		out.Send(&wire.Offer{ID: id, Tick: tick, Size: len(state)})
	}
}

// send sends the chunks that the windows allow, taking turns among the uploads.
func (us *uploads) send(out *wire.Sender, now time.Duration) {
	for skipped := 0; skipped < len(us.list); {
		u := us.list[0]
		if n := min(wire.ChunkSize, len(u.state)-u.sent); n == 0 || u.sent+n-u.acked > u.window {
			skipped++
		} else if out.Conn.Queued() < maxQueuedChunks && us.rate.Take(now, n, uploadRate, 25*time.Millisecond) {
			out.Send(&wire.Chunk{ID: u.request.ID, Data: u.state[u.sent : u.sent+n]})
			u.sentAt[u.sent/wire.ChunkSize%len(u.sentAt)] = now
			u.sent, skipped = u.sent+n, 0
		} else {
			return
		}
		us.list[copy(us.list, us.list[1:])] = u
	}
}

func (us *uploads) acknowledge(ack *wire.ChunkAck, at time.Duration) {
	u := us.find(ack.ID)
	if u == nil || ack.Received <= u.acked || ack.Received > u.sent {
		return
	}
	roundTrip := at - u.sentAt[(ack.Received-1)/wire.ChunkSize%len(u.sentAt)]
	u.quickest = min(u.quickest, roundTrip)
	if fresh := ack.Received - u.acked; roundTrip <= u.quickest+targetQueueDelay {
		u.window = min(u.window+fresh, wire.MaxWindow)
	} else {
		u.window = max(u.window-fresh/2, minWindow)
	}
	if u.acked = ack.Received; u.acked == len(u.state) {
		us.remove(ack.ID)
	}
}
