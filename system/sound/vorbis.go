package sound

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// The limits on the codebooks of an Ogg file. The decoder allocates what they declare, before it reads them.
const (
	maxBookNumbers    = 1 << 21 // entries and vector values, of all the books
	maxBookDimensions = 256
)

var errShortHeader = errors.New("a Vorbis header is cut short")

// checkHeaders refuses the headers on which the decoder would exhaust memory or never return.
func checkHeaders(packets [3][]byte) error {
	var readers [3]bitReader
	for i, p := range packets {
		body, ok := bytes.CutPrefix(p, append([]byte{byte(2*i + 1)}, "vorbis"...))
		if !ok {
			return errors.New("want Vorbis in its Ogg pages")
		}
		readers[i].data = body
	}
	identity, comments, setup := &readers[0], &readers[1], &readers[2]

	identity.skip(21 * 8)
	if short, long := identity.read(4), identity.read(4); short < 6 || short > long || long > 13 {
		return fmt.Errorf("its blocks have %d and %d samples, and must rise from 64 to at most 8192", 1<<short, 1<<long)
	}

	comments.skip(8 * comments.read(32))
	if count := comments.read(32); comments.left() < 32*count {
		return errShortHeader
	}

	room := int64(maxBookNumbers)
	for range setup.read(8) + 1 {
		if err := checkBook(setup, &room); err != nil {
			return err
		}
	}
	return nil
}

// checkBook passes over one codebook, and takes its numbers from room.
func checkBook(r *bitReader, room *int64) error {
	take := func(numbers int64) error {
		if *room -= numbers; *room < 0 {
			return fmt.Errorf("its codebooks are too large: the limit is %d numbers", maxBookNumbers)
		}
		return nil
	}
	r.skip(24)
	dimensions, entries := r.read(16), r.read(24)
	if r.left() < 0 {
		return errShortHeader
	}
	if dimensions < 1 || dimensions > maxBookDimensions {
		return fmt.Errorf("a codebook has %d dimensions, and must have from 1 to %d", dimensions, maxBookDimensions)
	}
	if err := take(entries); err != nil {
		return err
	}
	if err := checkLengths(r, entries); err != nil {
		return err
	}
	lookup := r.read(4)
	if lookup == 0 {
		return nil
	}
	r.skip(2 * 32)
	width, stored := r.read(4)+1, entries*dimensions
	if lookup == 1 { // rounded as the decoder does, so that both find the next book in one place
		stored = int64(math.Pow(float64(entries), 1/float64(dimensions)))
	}
	if r.skip(1 + width*stored); r.left() < 0 {
		return errShortHeader
	}
	return take(entries * dimensions)
}

// checkLengths passes over the lengths of a codebook's words.
func checkLengths(r *bitReader, entries int64) error {
	var words int64
	if ordered := r.read(1) == 1; ordered {
		for length := r.read(5) + 1; words < entries && length <= 32; length++ {
			words += r.read(bits.Len64(uint64(entries - words)))
		}
		if words != entries {
			return fmt.Errorf("a codebook has %d words for %d entries", words, entries)
		}
	} else {
		sparse := r.read(1) == 1
		for range entries {
			if !sparse || r.read(1) == 1 {
				r.skip(5)
				words++
			}
		}
	}
	switch {
	case r.left() < 0:
		return errShortHeader
	case words == 0:
		return errors.New("a codebook has no words")
	}
	return nil
}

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
