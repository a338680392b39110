package schema

import "unsafe"

// This file is the fast path of hashing, for flat values: those that hold only numbers and bools.
// Their memory is hashed in bulk, once it is canonical: zero in the padding and in the fields that do not
// count, and one bit pattern for every NaN. Sizes, alignment and byte order agree on amd64, arm64 and wasm.

// chunkBytes is how many bytes are made canonical at a time: few enough to stay in the L1 cache.
const chunkBytes = 4096

// writeFlat writes the n flat values at p. Their plan lists which of their bytes are integers, floats and padding.
// If it has a single run (a stretch of only one of those), the n values are hashed as one longer run.
func (h *Hasher) writeFlat(plan *hashPlan, p unsafe.Pointer, n uintptr) {
	if run := plan.singleRun(); run != nil {
		h.writeRun(run.op, p, n*run.count)
	} else if plan.size > 0 {
		h.writeCanonical(p, n, plan.size, plan.canonicalize)
	}
}

// writeRun writes n consecutive bytes or floats, as op says. Integers are canonical already, so they are not copied.
func (h *Hasher) writeRun(op hashOp, p unsafe.Pointer, n uintptr) {
	switch unitSize := op.unitSize(); op {
	case opGap:
	case opBytes:
		h.write(bytesAt(p, n))
	default:
		h.writeCanonical(p, n, unitSize, func(p unsafe.Pointer, n uintptr) { canonicalizeRun(op, p, n, unitSize) })
	}
}

// writeCanonical writes n values of the given size. A chunk at a time, it copies them to
// scratch memory and canonicalizes the copy, so the game's own memory is only read.
func (h *Hasher) writeCanonical(p unsafe.Pointer, n, size uintptr, canonicalize func(p unsafe.Pointer, n uintptr)) {
	perChunk := n
	if n*size > chunkBytes {
		perChunk = max(1, chunkBytes/size)
	}
	if words := int(perChunk*size+7) / 8; words > len(h.scratch) {
		h.scratch = make([]uint64, max(words, chunkBytes/8))
	}
	scratch := unsafe.Pointer(unsafe.SliceData(h.scratch))
	for i := uintptr(0); i < n; i += perChunk {
		count := min(perChunk, n-i)
		chunk := bytesAt(scratch, count*size)
		copy(chunk, bytesAt(unsafe.Add(p, i*size), count*size))
		canonicalize(scratch, count)
		h.write(chunk)
	}
}

// canonicalize makes the n flat values at p canonical in place.
func (plan *hashPlan) canonicalize(p unsafe.Pointer, n uintptr) {
	for i := range plan.steps {
		s := &plan.steps[i]
		at, unitSize := unsafe.Add(p, s.offset), s.op.unitSize()
		switch {
		case s.op == opBytes:
		case s.op == opArray:
			for v := range n {
				s.elem().hashPlan(s.inGraph).canonicalize(unsafe.Add(at, v*plan.size), s.count)
			}
		case s.count < n: // more values than bytes or floats in the run: make the loop over values the inner one
			for u := range s.count {
				canonicalizeRun(s.op, unsafe.Add(at, u*unitSize), n, plan.size)
			}
		default:
			for v := range n {
				canonicalizeRun(s.op, unsafe.Add(at, v*plan.size), s.count, unitSize)
			}
		}
	}
}

// canonicalizeRun clears n bytes of padding, or replaces the NaNs among n floats, which lie stride bytes apart.
// Without its sign bit, a NaN is the only float whose bits are greater than infinity's.
func canonicalizeRun(op hashOp, p unsafe.Pointer, n, stride uintptr) {
	const (
		inf32, nan32 = 0x7f800000, 0x7fc00000
		inf64, nan64 = 0x7ff0000000000000, 0x7ff8000000000000
	)
	end := n * stride
	switch op {
	case opGap:
		for o := uintptr(0); o < end; o += stride {
			*(*byte)(unsafe.Add(p, o)) = 0
		}
	case opFloat32:
		for o := uintptr(0); o < end; o += stride {
			if bits := (*uint32)(unsafe.Add(p, o)); *bits<<1 > inf32<<1 {
				*bits = nan32
			}
		}
	case opFloat64:
		for o := uintptr(0); o < end; o += stride {
			if bits := (*uint64)(unsafe.Add(p, o)); *bits<<1 > inf64<<1 {
				*bits = nan64
			}
		}
	}
}
