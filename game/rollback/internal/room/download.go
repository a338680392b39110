package room

import (
	"fmt"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

// download receives the one state that a client may be waiting for: the one to join with, or another peer's after a desync.
type download struct {
	// wanted says which ticks will do. It is nil if no state is expected.
	wanted *wire.Request
	offer  *wire.Offer
	state  []byte
	acked  int
}

func (d *download) start(offer *wire.Offer) error {
	if d.wanted == nil || !d.wanted.Allows(offer.Tick, wire.MaxTick) || offer.Size == 0 && !d.wanted.Exact {
		return fmt.Errorf("%w: a state that was not asked for", ErrProtocol)
	}
	// The state grows as it arrives, so a false size costs no memory.
	*d = download{wanted: d.wanted, offer: offer}
	return nil
}

func (d *download) add(chunk *wire.Chunk) error {
	if d.offer == nil || chunk.ID != d.offer.ID || len(d.state)+len(chunk.Data) > d.offer.Size {
		return fmt.Errorf("%w: a chunk that was not offered", ErrProtocol)
	}
	if len(d.state)+len(chunk.Data) > cap(d.state) {
		d.state = append(make([]byte, 0, min(4*len(d.state)+wire.ChunkSize, d.offer.Size)), d.state...)
	}
	d.state = append(d.state, chunk.Data...)
	return nil
}

func (d *download) acknowledge(out *wire.Sender) {
	if len(d.state) > d.acked {
		d.acked = len(d.state)
		out.Send(&wire.ChunkAck{ID: d.offer.ID, Received: d.acked})
	}
}

// finish returns the event for a state that is whole and whose tick has been confirmed, and otherwise nil.
func (d *download) finish(confirmed uint64) Event {
	if d.offer == nil || len(d.state) < d.offer.Size || d.offer.Tick > confirmed {
		return nil
	}
	done := *d
	*d = download{}
	if done.wanted.Exact {
		return DesyncState{Tick: done.offer.Tick, State: done.state}
	}
	return StateLoaded{Tick: done.offer.Tick, State: done.state}
}

// abandon gives up, and returns the event that tells the user of a desync so, or nil.
func (d *download) abandon() Event {
	wanted := d.wanted
	*d = download{}
	if wanted != nil && wanted.Exact {
		return DesyncState{Tick: wanted.Tick}
	}
	return nil
}
