package sound

import (
	"fmt"
	"math"
	"math/bits"
)

// The limits on the codebooks of a Vorbis stream. The decoder allocates what they declare, before it reads them.
const (
	maxBookNumbers    = 1 << 21 // entries and vector values, of all the books
	maxBookDimensions = 256
)

// The forms of a codebook's table of vectors.
const (
	noLookup      = iota
	latticeLookup // it stores the values of one axis, and each entry is a point of the lattice that they span
	listedLookup  // it stores every value of every entry
)

// codebook is where the parts of one codebook are in a setup header.
type codebook struct {
	dimensions, entries int64
	codewords           int64 // the entries that are in use
	lookup              int64
	valueBits           int64

	start, lookupAt, valuesAt, end int64 // in bits
}

// copyCodebooks checks the codebooks at the start of a setup header, and copies them in a form that the decoder reads rightly.
func copyCodebooks(w *bitWriter, r *bitReader) error {
	last := r.read(8)
	w.write(last, 8)
	room := int64(maxBookNumbers)
	for range last + 1 {
		b, err := readCodebook(r, &room)
		switch {
		case err != nil:
			return err
		case b.codewords == 0:
			writeEmptyBook(w)
		case b.lookup == latticeLookup && b.latticeSide() != b.roundedSide():
			b.writeListed(w, r.data)
		default:
			w.copy(r.data, b.start, b.end)
		}
	}
	return nil
}

// readCodebook passes over one codebook, and takes its numbers from room.
func readCodebook(r *bitReader, room *int64) (b codebook, err error) {
	take := func(numbers int64) error {
		if *room -= numbers; *room < 0 {
			return fmt.Errorf("its codebooks are too large: the limit is %d numbers", maxBookNumbers)
		}
		return nil
	}
	b.start = r.at
	r.skip(24)
	b.dimensions, b.entries = r.read(16), r.read(24)
	if err := take(b.entries); err != nil {
		return b, err
	}
	if b.codewords, err = countCodewords(r, b.entries); err != nil {
		return b, err
	}
	if b.codewords > 0 && r.left() >= 0 && (b.dimensions < 1 || b.dimensions > maxBookDimensions) {
		return b, fmt.Errorf("a codebook has %d dimensions, and must have from 1 to %d", b.dimensions, maxBookDimensions)
	}
	var values int64
	b.lookupAt = r.at
	if b.lookup = r.read(4); b.lookup != noLookup {
		r.skip(2 * 32) // minimum and step
		b.valueBits = r.read(4) + 1
		r.skip(1) // whether values accumulate
		b.valuesAt, values = r.at, b.entries*b.dimensions
		if b.lookup == latticeLookup {
			r.skip(b.valueBits * b.latticeSide())
		} else {
			r.skip(b.valueBits * values)
		}
	}
	if b.end = r.at; r.left() < 0 {
		return b, errShortHeader
	}
	return b, take(values)
}

// latticeSide returns the greatest number whose power of the dimensions is at most the entries.
func (b *codebook) latticeSide() int64 {
	if b.dimensions == 0 {
		return 0
	}
	side := b.roundedSide()
	if math.Pow(float64(side+1), float64(b.dimensions)) <= float64(b.entries) { // a whole power this small is exact
		side++
	}
	return side
}

// roundedSide is latticeSide as the decoder works it out. That can be one too few, as for 13³ entries.
func (b *codebook) roundedSide() int64 {
	return int64(math.Pow(float64(b.entries), 1/float64(b.dimensions)))
}

// writeListed writes a lattice codebook of a header with every value listed.
func (b *codebook) writeListed(w *bitWriter, header []byte) {
	w.copy(header, b.start, b.lookupAt)
	w.write(listedLookup, 4)
	w.copy(header, b.lookupAt+4, b.valuesAt)
	side := b.latticeSide()
	for entry := range b.entries {
		for range b.dimensions {
			at := b.valuesAt + entry%side*b.valueBits
			w.copy(header, at, at+b.valueBits)
			entry /= side
		}
	}
}

// writeEmptyBook writes the stand-in for a codebook with no codewords. Encoders leave such books in
// a header, and no packet reads from them. The decoder would loop for ever on a packet that did,
// unless the book has exactly one entry: its Huffman table then has no slots, and the lookup panics.
func writeEmptyBook(w *bitWriter) {
	w.write('B'|'C'<<8|'V'<<16, 24)
	w.write(1, 16) // dimensions
	w.write(1, 24) // entries
	w.write(0, 1)  // not ordered
	w.write(1, 1)  // sparse
	w.write(0, 1)  // the entry is unused
	w.write(noLookup, 4)
}

// countCodewords passes over the lengths of a codebook's codewords.
func countCodewords(r *bitReader, entries int64) (words int64, err error) {
	if ordered := r.read(1) == 1; ordered {
		for length := r.read(5) + 1; words < entries && length <= 32; length++ {
			words += r.read(bits.Len64(uint64(entries - words)))
		}
		if words != entries {
			return 0, fmt.Errorf("a codebook has %d words for %d entries", words, entries)
		}
		return words, nil
	}
	sparse := r.read(1) == 1
	for range entries {
		if !sparse || r.read(1) == 1 {
			r.skip(5)
			words++
		}
	}
	return words, nil
}
