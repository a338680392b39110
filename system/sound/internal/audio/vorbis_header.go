package audio

import (
	"cmp"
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
	identification, setup []byte // the packets to give the decoder; setup is a rewritten copy

	channels, rate        int
	shortBlock, longBlock int64  // the two block sizes, in frames
	modeIsLong            []bool // each mode's block flag
}

// readIdentification reads the first header packet.
func (h *vorbisHeader) readIdentification(packet []byte) error {
	r := bitReader{data: packet}
	r.skip(8*int64(len(identificationMagic)) + 32) // the magic and the version
	h.identification, h.channels, h.rate = packet, int(r.read(8)), int(r.read(32))
	r.skip(3 * 32) // bit rates
	h.shortBlock, h.longBlock = 1<<r.read(4), 1<<r.read(4)
	switch {
	case r.remaining() < 0:
		return errShortHeader
	case h.shortBlock < 64 || h.shortBlock > h.longBlock || h.longBlock > 8192:
		return fmt.Errorf("its blocks have %d and %d samples, and must rise from 64 to at most 8192", h.shortBlock, h.longBlock)
	}
	return checkChannelsAndRate(h.channels, h.rate)
}

// readSetup checks the setup header, and keeps a copy in which [copyCodebooks] has rewritten some codebooks. It parses the whole
// header, because the modes, which give each audio packet's block size, come last. Each list starts with its length minus one, in 6 bits.
func (h *vorbisHeader) readSetup(packet []byte) error {
	r, w := &bitReader{data: packet[len(setupMagic):]}, &bitWriter{[]byte(setupMagic), 8 * int64(len(setupMagic))}
	if err := copyCodebooks(w, r); err != nil {
		return err
	}
	afterCodebooks := r.offset
	r.skip(16 * (r.read(6) + 1)) // time domain transforms
	var err error                // the first fault; reading on after it does no harm, since no list has more than 64 items
	for range r.read(6) + 1 {
		err = cmp.Or(err, checkFloor(r))
	}
	for range r.read(6) + 1 {
		err = cmp.Or(err, checkResidue(r))
	}
	for range r.read(6) + 1 {
		skipMapping(r, h.channels)
	}
	for range r.read(6) + 1 {
		h.modeIsLong = append(h.modeIsLong, r.readFlag())
		r.skip(16 + 16 + 8) // window type, transform type, mapping
	}
	if r.skip(1); err != nil || r.remaining() < 0 { // skip the framing bit
		return cmp.Or(err, errShortHeader)
	}
	w.copyBits(r.data, afterCodebooks, r.offset)
	h.setup = w.data
	return nil
}

// checkFloor skips one floor configuration (section 7.2.2), and refuses floor type 0.
func checkFloor(r *bitReader) error {
	if floorType := r.read(16); floorType == 0 && r.remaining() >= 0 { // the decoder turns these into loud noise
		return errors.New("it uses Vorbis floor type 0, as encoders did before version 1.0; encode it again")
	}
	var partitions [16]int64 // how many partitions have each class
	var lastClass, xValues int64
	for range r.read(5) {
		class := r.read(4)
		partitions[class]++
		lastClass = max(lastClass, class)
	}
	for class := range lastClass + 1 {
		xValues += partitions[class] * (r.read(3) + 1) // the class's dimensions
		subclassBits := r.read(2)
		if subclassBits > 0 {
			r.skip(8) // master book
		}
		r.skip(8 << subclassBits) // subclass books
	}
	r.skip(2)                   // multiplier
	r.skip(xValues * r.read(4)) // the X list, and before it the bits in each value
	return nil
}

// checkResidue skips one residue configuration (section 8.6.1), and refuses one that ends before it begins.
func checkResidue(r *bitReader) error {
	r.skip(16) // type
	// The decoder allocates end minus begin as an unsigned number, which would wrap to gigabytes.
	if begin, end := r.read(24), r.read(24); begin > end && r.remaining() >= 0 {
		return fmt.Errorf("a residue ends at %d, before it begins at %d", end, begin)
	}
	r.skip(24) // partition size
	classifications, books := r.read(6)+1, 0
	r.skip(8) // class book
	for range classifications {
		// The cascade has a bit for each pass that uses a book: three low bits, and five optional high ones.
		books += bits.OnesCount64(uint64(r.read(3)))
		if r.readFlag() {
			books += bits.OnesCount64(uint64(r.read(5)))
		}
	}
	r.skip(8 * int64(books))
	return nil
}

// skipMapping skips one mapping configuration (section 4.2.4, under "Mappings").
func skipMapping(r *bitReader, channels int) {
	r.skip(16) // type
	submaps := int64(1)
	if r.readFlag() {
		submaps += r.read(4)
	}
	if coupled := r.readFlag(); coupled {
		r.skip((r.read(8) + 1) * 2 * int64(bits.Len(uint(channels-1)))) // a magnitude and an angle channel for each coupling step
	}
	r.skip(2) // reserved
	if submaps > 1 {
		r.skip(4 * int64(channels)) // the submap of each channel
	}
	r.skip(submaps * 3 * 8) // for each submap: an unused byte, its floor and its residue
}

// blockSizes returns the size of the block that an audio packet overlaps, and that of its own. A long block has a flag for the size of the
// previous block. The decoder trusts that flag, so the index must too. A short block has no flag, so the argument previous is returned.
func (h *vorbisHeader) blockSizes(packet []byte, previous int64) (previousSize, size int64, err error) {
	r := bitReader{data: packet, offset: 1} // after the packet type bit
	switch mode := int(r.read(bits.Len(uint(len(h.modeIsLong) - 1)))); {
	case mode >= len(h.modeIsLong):
		return 0, 0, fmt.Errorf("%w: a packet has mode %d, of %d", errMalformedVorbis, mode, len(h.modeIsLong))
	case !h.modeIsLong[mode]:
		return previous, h.shortBlock, nil
	case r.readFlag(): // the previous window flag
		return h.longBlock, h.longBlock, nil
	}
	return h.shortBlock, h.longBlock, nil
}

// newDecoder returns a decoder that has read the headers, and is ready for audio packets.
func (h *vorbisHeader) newDecoder() (_ *vorbis.Decoder, err error) {
	defer recoverAs(errMalformedVorbis, &err)
	d := new(vorbis.Decoder)
	for _, packet := range [][]byte{h.identification, h.setup} {
		if err := d.ReadHeader(packet); err != nil {
			return nil, fmt.Errorf("%w: %w", errMalformedVorbis, err)
		}
	}
	return d, nil
}
