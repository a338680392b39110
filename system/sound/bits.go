package sound

// bitReader reads numbers with their lowest bit first. Past the end it reads zeros.
type bitReader struct {
	data []byte
	at   int64
}

func (r *bitReader) left() int64 { return 8*int64(len(r.data)) - r.at }

func (r *bitReader) skip(count int64) { r.at += count }

func (r *bitReader) read(count int) (v int64) {
	for i := range count {
		if r.left() > 0 {
			v |= int64(r.data[r.at/8]>>(r.at%8)&1) << i
		}
		r.at++
	}
	return v
}

// bitWriter writes what a bitReader reads.
type bitWriter struct {
	data []byte
	at   int64
}

func (w *bitWriter) write(v int64, count int) {
	for i := range count {
		if w.at%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.at/8] |= byte(v>>i&1) << (w.at % 8)
		w.at++
	}
}

// copy writes the bits of data from one offset up to another.
func (w *bitWriter) copy(data []byte, from, to int64) {
	for r := (bitReader{data, from}); r.at < to; {
		w.write(r.read(1), 1)
	}
}
