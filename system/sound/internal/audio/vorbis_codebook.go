package audio

import (
	"fmt"
	"math"
	"math/bits"
)

// The limits on the codebooks of a Vorbis stream. The decoder allocates what they declare, before it reads them.
const (
	maxCodebookNumbers    = 1 << 21 // the total of entries and vector values in all the codebooks
	maxCodebookDimensions = 256
)

var errCodebooksTooLarge = fmt.Errorf("its codebooks are too large: the limit is %d numbers", maxCodebookNumbers)

// The lookup types, which say how a codebook stores the vector of each entry.
const (
	noLookup       = iota
	latticeLookup  // type 1: the values of one axis; each entry is a point of the lattice that they span
	explicitLookup // type 2: every value of every entry
)

// codebook describes one codebook of a setup header (section 3.2.1 of the Vorbis I specification), without holding its contents.
type codebook struct {
	dimensions, entries int64
	usedEntries         int64 // the number of entries that have a codeword
	lookupType          int64
	valueBits           int64 // the size of each stored value, or multiplicand

	start, lookupStart, valuesStart, end int64 // offsets in the header, in bits
}

// copyCodebooks checks the codebooks at the start of a setup header, and copies them to w.
// It rewrites the two kinds that the decoder mishandles: empty ones, and lattices whose size it would miscalculate.
func copyCodebooks(w *bitWriter, r *bitReader) error {
	last := r.read(8) // the number of codebooks minus one
	w.write(last, 8)
	budget := int64(maxCodebookNumbers)
	for range last + 1 {
		b, err := readCodebook(r, &budget)
		switch {
		case err != nil:
			return err
		case b.usedEntries == 0:
			writeEmptyCodebook(w)
		case b.lookupType == latticeLookup && b.lookup1Values() != b.decoderLookup1Values():
			b.writeExplicit(w, r.data)
		default:
			w.copyBits(r.data, b.start, b.end)
		}
	}
	return nil
}

// readCodebook reads past one codebook, and subtracts its entries and vector values from budget.
func readCodebook(r *bitReader, budget *int64) (b codebook, err error) {
	b.start = r.offset
	r.skip(24) // sync pattern
	b.dimensions, b.entries = r.read(16), r.read(24)
	if *budget -= b.entries; *budget < 0 {
		return b, errCodebooksTooLarge
	}
	if b.usedEntries, err = countUsedEntries(r, b.entries); err != nil {
		return b, err
	}
	if b.usedEntries > 0 && r.remaining() >= 0 && (b.dimensions < 1 || b.dimensions > maxCodebookDimensions) {
		return b, fmt.Errorf("a codebook has %d dimensions, and must have from 1 to %d", b.dimensions, maxCodebookDimensions)
	}
	var values int64
	b.lookupStart = r.offset
	if b.lookupType = r.read(4); b.lookupType != noLookup {
		r.skip(2 * 32) // minimum value and delta value
		b.valueBits = r.read(4) + 1
		r.skip(1) // sequence flag
		b.valuesStart, values = r.offset, b.entries*b.dimensions
		if b.lookupType == latticeLookup {
			r.skip(b.valueBits * b.lookup1Values())
		} else {
			r.skip(b.valueBits * values)
		}
	}
	if b.end = r.offset; r.remaining() < 0 {
		return b, errShortHeader
	}
	if *budget -= values; *budget < 0 {
		return b, errCodebooksTooLarge
	}
	return b, nil
}

// lookup1Values is the specification's lookup1_values (section 9.2.3): how many values a lattice has on each axis.
// That is the greatest n for which n to the power of the dimensions is at most the number of entries.
func (b *codebook) lookup1Values() int64 {
	if b.dimensions == 0 {
		return 0
	}
	perAxis := b.decoderLookup1Values()
	if math.Pow(float64(perAxis+1), float64(b.dimensions)) <= float64(b.entries) { // an integer power this small is exact
		perAxis++
	}
	return perAxis
}

// decoderLookup1Values is lookup1Values as the decoder computes it. Rounding can make the result too small by 1, as for 13³ entries.
func (b *codebook) decoderLookup1Values() int64 {
	return int64(math.Pow(float64(b.entries), 1/float64(b.dimensions)))
}

// writeExplicit writes a lattice codebook as the equivalent one of lookup type 2. It copies from header, in which b was read.
func (b *codebook) writeExplicit(w *bitWriter, header []byte) {
	w.copyBits(header, b.start, b.lookupStart)
	w.write(explicitLookup, 4)
	w.copyBits(header, b.lookupStart+4, b.valuesStart)
	perAxis := b.lookup1Values()
	for entry := range b.entries {
		for range b.dimensions {
			offset := b.valuesStart + entry%perAxis*b.valueBits // the entry's digits, in base perAxis, choose its values
			w.copyBits(header, offset, offset+b.valueBits)
			entry /= perAxis
		}
	}
}

// writeEmptyCodebook writes the replacement for a codebook with no codewords. Encoders leave such books in
// a header, and no packet reads from them. The decoder would loop for ever on a packet that did,
// unless the book has exactly one entry:
// its Huffman table then has no slots, so the lookup panics, and that becomes an error.
func writeEmptyCodebook(w *bitWriter) {
	w.write('B'|'C'<<8|'V'<<16, 24) // sync pattern
	w.write(1, 16)                  // dimensions
	w.write(1, 24)                  // entries
	w.write(0, 1)                   // not ordered
	w.write(1, 1)                   // sparse
	w.write(0, 1)                   // the entry is unused
	w.write(noLookup, 4)
}

// countUsedEntries reads past a codebook's codeword lengths, and returns how many entries have one.
func countUsedEntries(r *bitReader, entries int64) (used int64, err error) {
	if ordered := r.readFlag(); ordered { // a count of codewords for each length in turn
		for length := r.read(5) + 1; used < entries && length <= 32; length++ {
			used += r.read(bits.Len64(uint64(entries - used)))
		}
		if used != entries {
			return 0, fmt.Errorf("a codebook has %d words for %d entries", used, entries)
		}
		return used, nil
	}
	sparse := r.readFlag()
	for range entries {
		if !sparse || r.readFlag() {
			r.skip(5) // the codeword's length
			used++
		}
	}
	return used, nil
}
