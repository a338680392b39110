package schema

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// Hasher is a running hash of state. The zero value is ready.
type Hasher struct {
	digest  xxhash.Digest
	started bool

	scratch []uint64 // where flat values are made canonical
	root    *Type    // the type whose Hash is running
	depth   int      // of slices and maps around the part being fed
	graph   graph
	glance  *Hasher // orders map entries
	shallow bool    // this is another hasher's glance
}

func (h *Hasher) stream() *xxhash.Digest {
	if !h.started {
		h.Reset()
	}
	return &h.digest
}

func (h *Hasher) write(b []byte) { _, _ = h.stream().Write(b) } // it cannot fail

// Uint64 feeds v.
func (h *Hasher) Uint64(v uint64) {
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], v)
	h.write(b[:])
}

// String feeds s with its length.
func (h *Hasher) String(s string) {
	h.Uint64(uint64(len(s)))
	_, _ = h.digest.WriteString(s)
}

// Bytes feeds b with its length.
func (h *Hasher) Bytes(b []byte) {
	h.Uint64(uint64(len(b)))
	h.write(b)
}

// Sum returns the hash of what was fed so far.
func (h *Hasher) Sum() uint64 { return h.stream().Sum64() }

// Reset forgets what was fed.
func (h *Hasher) Reset() {
	h.digest.Reset()
	h.started = true
}
