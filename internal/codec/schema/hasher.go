package schema

import (
	"encoding/binary"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// Hasher is a running hash of state. The zero value is ready.
type Hasher struct {
	digest  xxhash.Digest
	started bool
	words   [512]byte // small writes gather here, since each costs the digest as much as a block
	waiting uint

	scratch []uint64 // where flat values are made canonical
	depth   int      // of slices and maps around the part being fed
	tangled bool     // the value being fed has reached MaxDepth
	graph   graph
	glance  *Hasher // orders map entries
	shallow bool    // this is another hasher's glance
}

// stream returns the digest, which has then had all that was fed.
func (h *Hasher) stream() *xxhash.Digest {
	if !h.started {
		h.digest.Reset()
		h.started = true
	}
	_, _ = h.digest.Write(h.words[:h.waiting]) // it cannot fail
	h.waiting = 0
	return &h.digest
}

func (h *Hasher) write(b []byte) {
	if room := h.words[h.waiting:]; len(b) <= len(room) {
		h.waiting += uint(copy(room, b))
	} else {
		_, _ = h.stream().Write(b)
	}
}

// Uint64 feeds v.
func (h *Hasher) Uint64(v uint64) {
	if h.waiting > uint(len(h.words))-8 {
		h.stream()
	}
	binary.LittleEndian.PutUint64(h.words[h.waiting:], v)
	h.waiting += 8
}

// String feeds s with its length.
func (h *Hasher) String(s string) {
	h.Uint64(uint64(len(s)))
	h.write(unsafe.Slice(unsafe.StringData(s), len(s)))
}

// Bytes feeds b with its length.
func (h *Hasher) Bytes(b []byte) {
	h.Uint64(uint64(len(b)))
	h.write(b)
}

// Sum returns the hash of what was fed so far.
func (h *Hasher) Sum() uint64 { return h.stream().Sum64() }

// Reset forgets what was fed.
func (h *Hasher) Reset() { h.started, h.waiting = false, 0 }
