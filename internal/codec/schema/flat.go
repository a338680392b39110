package schema

import "unsafe"

// chunkBytes is how much is made canonical at a time: little enough to stay in the first cache.
const chunkBytes = 4096

// flat feeds n flat values as they lie in memory, but with zeroes in the gaps
// and one bit pattern for every NaN. Sizes, alignment and byte order are the
// same on amd64, arm64 and wasm.
func (h *Hasher) flat(pl *plan, p unsafe.Pointer, n uintptr) {
	if run := pl.run(); run != nil {
		h.run(run.kind, p, n*run.count)
	} else if pl.size > 0 {
		h.chunks(p, n, pl.size, pl.tidy)
	}
}

// run feeds n units of one kind.
func (h *Hasher) run(kind stepKind, p unsafe.Pointer, n uintptr) {
	switch width := kind.width(); kind {
	case stepGap:
	case stepBytes:
		h.write(bytesAt(p, n))
	default:
		h.chunks(p, n, width, func(p unsafe.Pointer, n uintptr) { tidyRun(kind, p, n, width) })
	}
}

// chunks feeds copies of n values of the given size, after tidy has been over them.
func (h *Hasher) chunks(p unsafe.Pointer, n, size uintptr, tidy func(p unsafe.Pointer, n uintptr)) {
	each := n
	if n*size > chunkBytes {
		each = max(1, chunkBytes/size)
	}
	if words := int(each*size+7) / 8; words > len(h.scratch) {
		h.scratch = make([]uint64, max(words, chunkBytes/8))
	}
	scratch := unsafe.Pointer(unsafe.SliceData(h.scratch))
	for i := uintptr(0); i < n; i += each {
		count := min(each, n-i)
		chunk := bytesAt(scratch, count*size)
		copy(chunk, bytesAt(unsafe.Add(p, i*size), count*size))
		tidy(scratch, count)
		h.write(chunk)
	}
}

// tidy makes n flat values canonical in place.
func (pl *plan) tidy(p unsafe.Pointer, n uintptr) {
	for i := range pl.steps {
		s := &pl.steps[i]
		at, width := unsafe.Add(p, s.offset), s.kind.width()
		switch {
		case s.kind == stepBytes:
		case s.kind == stepArray:
			for v := range n {
				s.elem().plan(s.inGraph).tidy(unsafe.Add(at, v*pl.size), s.count)
			}
		case s.count < n: // the longer loop goes inside
			for u := range s.count {
				tidyRun(s.kind, unsafe.Add(at, u*width), n, pl.size)
			}
		default:
			for v := range n {
				tidyRun(s.kind, unsafe.Add(at, v*pl.size), s.count, width)
			}
		}
	}
}

// tidyRun makes n units canonical, which lie stride bytes apart.
func tidyRun(kind stepKind, p unsafe.Pointer, n, stride uintptr) {
	const (
		inf32, nan32 = 0x7f800000, 0x7fc00000
		inf64, nan64 = 0x7ff0000000000000, 0x7ff8000000000000
	)
	end := n * stride
	switch kind {
	case stepGap:
		for o := uintptr(0); o < end; o += stride {
			*(*byte)(unsafe.Add(p, o)) = 0
		}
	case stepFloat32:
		for o := uintptr(0); o < end; o += stride {
			if bits := (*uint32)(unsafe.Add(p, o)); *bits<<1 > inf32<<1 {
				*bits = nan32
			}
		}
	case stepFloat64:
		for o := uintptr(0); o < end; o += stride {
			if bits := (*uint64)(unsafe.Add(p, o)); *bits<<1 > inf64<<1 {
				*bits = nan64
			}
		}
	}
}
