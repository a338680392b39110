package schema

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// This file is the fast path of hashing. It gathers a value's numbers and bools into the hasher's buffer
// eight bytes at a time, whatever fields they belong to. On the way it makes them canonical: it gives every NaN
// one bit pattern, and leaves out or zeroes the bytes that do not count. Sizes, alignment and byte order agree on amd64, arm64 and wasm.

// hashWord moves up to eight consecutive bytes of a value to the buffer.
type hashWord struct {
	offset uintptr // of the eight bytes that are loaded, which lie within the value if that is large enough
	shift  uint8   // the bits to drop from the start of those
	size   uint8   // the bytes that are written
	keep   uint64  // the bits that count
	floats floatLanes
}

// floatLanes describes the floats within eight bytes, so that all of them can be tested for NaN at once.
type floatLanes struct{ magnitudes, mantissas uint64 }

// The lanes of one float32 in the low half, of two, and of one float64.
var (
	oneFloat32 = floatLanes{0x7fffffff, 0x007fffff}
	twoFloat32 = floatLanes{0x7fffffff_7fffffff, 0x007fffff_007fffff}
	oneFloat64 = floatLanes{1<<63 - 1, 1<<52 - 1}
)

// nans returns a word with the sign bit of each lane set if that lane of w is a NaN. Without its sign, a NaN is the only
// float whose bits are greater than infinity's, and so the only one that carries into the sign bit when the greatest mantissa is added.
func (l floatLanes) nans(w uint64) uint64 { return (w&l.magnitudes + l.mantissas) &^ l.magnitudes }

// canonical returns w with each NaN replaced by the one quiet NaN.
func (l floatLanes) canonical(w uint64) uint64 {
	const nan32, nan64 = 0x7fc00000, 0x7ff8000000000000
	for signs := l.nans(w); signs != 0; signs &= signs - 1 {
		if l == oneFloat64 {
			return nan64
		}
		lane := bits.TrailingZeros64(signs) - 31
		w = w&^(0xffffffff<<lane) | nan32<<lane
	}
	return w
}

// hashStretch is a part of a [hashPlan] in the form that is run: some words, and then perhaps a step that words cannot do.
type hashStretch struct {
	words []hashWord
	then  *hashStep
}

const (
	// maxStretchWords keeps a stretch small enough to fit in the hasher's buffer.
	maxStretchWords = 32
	// maxWordRun is the length in bytes above which a run of numbers is hashed in place, and not through words.
	maxWordRun = 128
)

// compileWords sets plan.stretches from the plan's steps. In a flat value, bytes that do not count are hashed as zeros. In any other they are left out.
func (plan *hashPlan) compileWords() {
	var open hashStretch
	end := func(then *hashStep) {
		open.then = then
		plan.stretches, open = append(plan.stretches, open), hashStretch{}
	}
	for i := range plan.steps {
		s := &plan.steps[i]
		unit := s.op.unitSize()
		switch {
		case s.op == opGap && !plan.flat:
		case unit == 0 || s.op != opGap && s.count*unit > maxWordRun:
			end(s)
		default:
			for offset := s.offset; offset < s.offset+s.count*unit; offset += unit {
				last := len(open.words) - 1
				if last < 0 || !open.words[last].canTake(offset, unit) {
					if len(open.words) == maxStretchWords {
						end(nil)
					}
					load := min(offset, max(plan.size, 8)-8)
					open.words = append(open.words, hashWord{offset: load, shift: uint8(8 * (offset - load))})
				}
				open.words[len(open.words)-1].take(s.op)
			}
		}
	}
	if len(open.words) > 0 {
		end(nil)
	}
}

// canTake reports whether the word has room for a unit at an offset in the value, and ends just before it.
func (w *hashWord) canTake(offset, unit uintptr) bool {
	return w.offset+uintptr(w.shift/8+w.size) == offset && uintptr(w.size)+unit <= 8
}

// take adds one unit of a run to the end of the word.
func (w *hashWord) take(op hashOp) {
	at, unit := 8*w.size, uint8(op.unitSize())
	if w.size += unit; op != opGap {
		w.keep |= (1<<(8*unit) - 1) << at
	}
	switch op {
	case opFloat32:
		w.floats.magnitudes |= oneFloat32.magnitudes << at
		w.floats.mantissas |= oneFloat32.mantissas << at
	case opFloat64:
		w.floats = oneFloat64
	default:
	}
}

// writeWords writes the words of one stretch of the value at p. It makes no call unless the buffer is full or it meets a NaN.
func (h *Hasher) writeWords(words []hashWord, p unsafe.Pointer) {
	if h.buffered > bufferSize-8*maxStretchWords {
		h.flush()
	}
	out, at, nans := unsafe.Pointer(&h.buffer), uintptr(h.buffered), uint64(0)
	for i := range words {
		w := &words[i]
		v := load64(unsafe.Add(p, w.offset)) >> (w.shift & 63) & w.keep
		nans |= w.floats.nans(v)
		store64(unsafe.Add(out, at), v) // the next write covers any bytes past the word's size
		at += uintptr(w.size)
	}
	if nans != 0 {
		h.replaceNaNs(words)
	}
	h.buffered = uint(at)
}

// replaceNaNs makes canonical the words that have just been put after the end of the buffer.
func (h *Hasher) replaceNaNs(words []hashWord) {
	at := h.buffered
	for _, w := range words {
		p := unsafe.Pointer(&h.buffer[at])
		store64(p, w.floats.canonical(load64(p)))
		at += uint(w.size)
	}
}

func load64(p unsafe.Pointer) uint64     { return binary.LittleEndian.Uint64((*[8]byte)(p)[:]) }
func store64(p unsafe.Pointer, v uint64) { binary.LittleEndian.PutUint64((*[8]byte)(p)[:], v) }

// writeRun writes n consecutive bytes or floats, as op says. Unless there is a NaN among them, it hashes them where they are.
func (h *Hasher) writeRun(op hashOp, p unsafe.Pointer, n uintptr) {
	run, lanes := bytesAt(p, n*op.unitSize()), twoFloat32
	switch op {
	case opGap:
		return
	case opBytes:
		h.write(run)
		return
	case opFloat64:
		lanes = oneFloat64
	default:
	}
	var nans uint64
	whole := len(run) &^ 7
	for at := 0; at < whole; at += 8 {
		nans |= lanes.nans(load64(unsafe.Add(p, at)))
	}
	if nans == 0 {
		h.write(run[:whole])
	}
	for at := 0; at < whole && nans != 0; at += 8 {
		h.Uint64(lanes.canonical(load64(unsafe.Add(p, at))))
	}
	if whole < len(run) { // an odd float32
		h.Uint64(lanes.canonical(uint64(binary.LittleEndian.Uint32(run[whole:]))))
		h.buffered -= 4
	}
}
