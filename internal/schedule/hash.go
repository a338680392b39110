package schedule

import "github.com/diorama/diorama/internal/codec/schema"

// Hash returns a hash of the game's state: all that a [Snapshot] holds, apart from subscriptions.
func (r *Runtime) Hash() uint64 { return r.hash(true) }

// Digest is Hash without the posted events, which are those queued for the next tick. A recording, from which
// a game is replayed, stores Digests to check the replay against, and lists the events themselves.
func (r *Runtime) Digest() uint64 { return r.hash(false) }

// hash computes Hash or Digest. What it writes, and in what order, is part of the recording format.
func (r *Runtime) hash(withPosted bool) uint64 {
	h := new(schema.Hasher)
	writeBool := func(b bool) {
		if b {
			h.Uint64(1)
		} else {
			h.Uint64(0)
		}
	}
	h.Uint64(r.Global.Ticks)
	h.Uint64(uint64(r.TickRate))
	r.World.Hash(h)
	pcg := r.randSource.pcg // a copy, whose next two draws stand for the generator's state
	h.Uint64(pcg.Uint64())
	h.Uint64(pcg.Uint64())
	h.Uint64(uint64(len(r.Stack.Entries())))
	for _, e := range r.Stack.Entries() {
		h.String(e.Scene.Name)
		h.Uint64(uint64(e.Level))
		writeBool(e.Pushed)
	}
	h.Uint64(uint64(len(r.Scenes.list)))
	for _, s := range r.Scenes.list {
		h.String(s.Name)
		h.Uint64(s.Ticks)
		writeBool(s.populateSystem != nil)
		s.State.Hash(h)
		h.Uint64(uint64(len(s.systems)))
		for _, sys := range s.systems {
			h.String(sys.Name())
			writeBool(sys.disabled)
		}
	}
	if withPosted {
		r.Bus.HashPosted(h)
	}
	return h.Sum()
}
