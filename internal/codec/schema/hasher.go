package schema

import (
	"encoding/binary"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// Hasher is a running 64-bit hash (xxHash) of game state. Write whole values to it with [Type.Hash],
// and single numbers and strings with its own methods. The zero value is ready.
type Hasher struct {
	digest   xxhash.Digest
	started  bool             // digest has been reset for this hash; a zero xxhash.Digest is not ready for use
	buffer   [bufferSize]byte // gathers small writes, since each call of the digest has a fixed cost
	buffered uint             // bytes of buffer in use

	small         [8]byte       // holds a value of under eight bytes while it is hashed
	depth         int           // how many references were followed to reach the data being written
	tooDeep       bool          // the current value has reached MaxDepth, so it may contain itself
	deferred      referentQueue // the targets of the current value's references, which are hashed after it
	sortKeyHasher *Hasher       // computes the keys by which map entries are sorted
	forSortKey    bool          // this is another Hasher's sortKeyHasher, and stops at sortKeyDepth
}

const bufferSize = 2048

// flush writes the buffer to the digest, and returns the digest.
func (h *Hasher) flush() *xxhash.Digest {
	if !h.started {
		h.digest.Reset()
		h.started = true
	}
	_, _ = h.digest.Write(h.buffer[:h.buffered]) // it cannot fail
	h.buffered = 0
	return &h.digest
}

func (h *Hasher) write(b []byte) {
	if room := h.buffer[h.buffered:]; len(b) <= len(room) {
		h.buffered += uint(copy(room, b))
	} else {
		_, _ = h.flush().Write(b)
	}
}

// Uint64 adds v to the hash.
func (h *Hasher) Uint64(v uint64) {
	if h.buffered > uint(len(h.buffer))-8 {
		h.flush()
	}
	binary.LittleEndian.PutUint64(h.buffer[h.buffered:], v)
	h.buffered += 8
}

// String adds the length of s, and its bytes.
func (h *Hasher) String(s string) { h.Bytes(unsafe.Slice(unsafe.StringData(s), len(s))) }

// Bytes adds the length of b, and its bytes.
func (h *Hasher) Bytes(b []byte) {
	h.Uint64(uint64(len(b)))
	h.write(b)
}

// Sum returns the hash of what has been added so far.
func (h *Hasher) Sum() uint64 { return h.flush().Sum64() }

// Reset starts a new hash.
func (h *Hasher) Reset() { h.started, h.buffered = false, 0 }
