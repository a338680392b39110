package audio

// bitReader reads numbers that are packed lowest bit first, as in Vorbis. Past the end it reads zeros and remaining
// turns negative, so a parser can check once, after many reads, whether the data was cut short.
type bitReader struct {
	data   []byte
	offset int64 // in bits
}

func (r *bitReader) remaining() int64 { return 8*int64(len(r.data)) - r.offset }

func (r *bitReader) skip(count int64) { r.offset += count }

func (r *bitReader) read(count int) (v int64) {
	for i := range count {
		if r.remaining() > 0 {
			v |= int64(r.data[r.offset/8]>>(r.offset%8)&1) << i
		}
		r.offset++
	}
	return v
}

func (r *bitReader) readFlag() bool { return r.read(1) == 1 }

// bitWriter appends to data what a bitReader reads. Its offset is the number of bits in data.
type bitWriter bitReader

func (w *bitWriter) write(v int64, count int) {
	for i := range count {
		if w.offset%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.offset/8] |= byte(v>>i&1) << (w.offset % 8)
		w.offset++
	}
}

// copyBits writes the bits of data from one offset up to another.
func (w *bitWriter) copyBits(data []byte, from, to int64) {
	for r := (bitReader{data, from}); r.offset < to; {
		w.write(r.read(1), 1)
	}
}
