package schema

import "unsafe"

// isShortAndFlat reports whether [Hasher.writeFlat] can take the plan's values.
func (plan *hashPlan) isShortAndFlat() bool {
	return plan.flat && plan.size >= 8 && len(plan.stretches) == 1 && plan.stretches[0].then == nil
}

// writeFlat writes n consecutive values that hold only numbers and bools, such as most components. It copies as many as fit
// into the buffer, and then visits one word of each at a time, skipping the words that have neither a float nor a gap.
// It stops before a batch that has a NaN, and returns how many values it has written.
func (h *Hasher) writeFlat(plan *hashPlan, p unsafe.Pointer, n uintptr) (written uintptr) {
	for written < n {
		if uintptr(bufferSize-h.buffered) < plan.size {
			h.flush()
		}
		count := min(n-written, uintptr(bufferSize-h.buffered)/plan.size)
		size, from, to := count*plan.size, unsafe.Add(p, written*plan.size), unsafe.Pointer(&h.buffer[h.buffered])
		copy(bytesAt(to, size), bytesAt(from, size))
		var nans uint64
		for _, w := range plan.stretches[0].words {
			shift, lanes := w.shift&63, w.floats
			for at := w.offset; lanes.magnitudes != 0 && at < size; at += plan.size {
				nans |= lanes.nans(load64(unsafe.Add(from, at)) >> shift)
			}
			gaps := (1<<(8*uint(w.size)) - 1) &^ w.keep << shift
			for at := w.offset; gaps != 0 && at < size; at += plan.size {
				store64(unsafe.Add(to, at), load64(unsafe.Add(to, at))&^gaps)
			}
		}
		if nans != 0 {
			break
		}
		written, h.buffered = written+count, h.buffered+uint(size)
	}
	return written
}
