package sound

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/jfreymuth/vorbis"
)

// The starts of the header packets that decoding needs. The comment header, between them, is not read.
const (
	identificationMagic = "\x01vorbis"
	setupMagic          = "\x05vorbis"
)

var errShortHeader = errors.New("a Vorbis header is cut short")

// vorbisHeader holds the headers of a stream, checked for anything on which the decoder would
// exhaust memory or never return. The layouts are in section 4.2 of the Vorbis I specification.
type vorbisHeader struct {
	identification, setup []byte // the packets for the decoder

	channels, rate        int
	shortBlock, longBlock int64  // in frames
	modeIsLong            []bool // whether each mode uses long blocks
}

func (h *vorbisHeader) readIdentification(packet []byte) error {
	r := bitReader{data: packet}
	r.skip(8*int64(len(identificationMagic)) + 32) // and the version
	h.identification, h.channels, h.rate = packet, int(r.read(8)), int(r.read(32))
	r.skip(3 * 32) // bit rates
	h.shortBlock, h.longBlock = 1<<r.read(4), 1<<r.read(4)
	switch {
	case r.left() < 0:
		return errShortHeader
	case h.shortBlock < 64 || h.shortBlock > h.longBlock || h.longBlock > 8192:
		return fmt.Errorf("its blocks have %d and %d samples, and must rise from 64 to at most 8192", h.shortBlock, h.longBlock)
	}
	return checkShape(h.channels, h.rate)
}

// readSetup walks the whole setup header, because the modes, which give the length of each audio packet, come last.
func (h *vorbisHeader) readSetup(packet []byte) error {
	r, w := &bitReader{data: packet[len(setupMagic):]}, &bitWriter{[]byte(setupMagic), 8 * int64(len(setupMagic))}
	if err := copyCodebooks(w, r); err != nil {
		return err
	}
	afterBooks := r.at
	r.skip(16 * (r.read(6) + 1)) // time domain transforms
	for range r.read(6) + 1 {
		if err := checkFloor(r); err != nil {
			return err
		}
	}
	for range r.read(6) + 1 {
		if err := checkResidue(r); err != nil {
			return err
		}
	}
	for range r.read(6) + 1 {
		skipMapping(r, h.channels)
	}
	for range r.read(6) + 1 {
		h.modeIsLong = append(h.modeIsLong, r.read(1) == 1)
		r.skip(16 + 16 + 8) // window type, transform type, mapping
	}
	if r.skip(1); r.left() < 0 { // the framing bit
		return errShortHeader
	}
	w.copy(r.data, afterBooks, r.at)
	h.setup = w.data
	return nil
}

func checkFloor(r *bitReader) error {
	if floorType := r.read(16); floorType == 0 && r.left() >= 0 { // the decoder turns these into loud noise
		return errors.New("it uses Vorbis floor type 0, as encoders did before version 1.0; encode it again")
	}
	var partitions [16]int64 // of each class
	var lastClass, points int64
	for range r.read(5) {
		class := r.read(4)
		partitions[class]++
		lastClass = max(lastClass, class)
	}
	for class := range lastClass + 1 {
		points += partitions[class] * (r.read(3) + 1)
		subclassBits := r.read(2)
		if subclassBits > 0 {
			r.skip(8) // master book
		}
		r.skip(8 << subclassBits) // subclass books
	}
	r.skip(2) // multiplier
	r.skip(points * r.read(4))
	return nil
}

func checkResidue(r *bitReader) error {
	r.skip(16) // type
	// The decoder allocates by end minus begin, unsigned.
	if begin, end := r.read(24), r.read(24); begin > end && r.left() >= 0 {
		return fmt.Errorf("a residue ends at %d, before it begins at %d", end, begin)
	}
	r.skip(24) // partition size
	classifications, books := r.read(6)+1, 0
	r.skip(8) // class book
	for range classifications {
		cascade := r.read(3)
		if r.read(1) == 1 {
			cascade |= r.read(5) << 3
		}
		books += bits.OnesCount64(uint64(cascade))
	}
	r.skip(8 * int64(books))
	return nil
}

func skipMapping(r *bitReader, channels int) {
	r.skip(16) // type
	submaps := int64(1)
	if r.read(1) == 1 {
		submaps += r.read(4)
	}
	if coupled := r.read(1) == 1; coupled {
		r.skip((r.read(8) + 1) * 2 * int64(bits.Len(uint(channels-1))))
	}
	r.skip(2) // reserved
	if submaps > 1 {
		r.skip(4 * int64(channels)) // the submap of each
	}
	r.skip(submaps * 3 * 8) // unused, floor, residue
}

// blockSizes returns the size of an audio packet's block, and that of the block before it, with which it overlaps.
// Like the decoder, it takes a long block's word for the size before, and otherwise returns previous.
func (h *vorbisHeader) blockSizes(packet []byte, previous int64) (before, own int64, err error) {
	r := bitReader{data: packet, at: 1}
	switch mode := int(r.read(bits.Len(uint(len(h.modeIsLong) - 1)))); {
	case mode >= len(h.modeIsLong):
		return 0, 0, fmt.Errorf("%w: a packet has mode %d, of %d", errMalformed, mode, len(h.modeIsLong))
	case !h.modeIsLong[mode]:
		return previous, h.shortBlock, nil
	case r.read(1) == 1:
		return h.longBlock, h.longBlock, nil
	}
	return h.shortBlock, h.longBlock, nil
}

func (h *vorbisHeader) newDecoder() (_ *vorbis.Decoder, err error) {
	defer contain(&err)
	d := new(vorbis.Decoder)
	for _, packet := range [][]byte{h.identification, h.setup} {
		if err := d.ReadHeader(packet); err != nil {
			return nil, fmt.Errorf("%w: %w", errMalformed, err)
		}
	}
	return d, nil
}
